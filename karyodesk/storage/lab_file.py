"""The lab's people and its certificate, in one file beside its cases that all its computers share."""

from __future__ import annotations

import getpass
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from filelock import Timeout
from pydantic import TypeAdapter

from karyodesk.model.edits import EditError
from karyodesk.model.people import Act, Event, Person, Role, Roster
from karyodesk.storage import atomic, certificate, shared_folder
from karyodesk.storage.case_faults import cause_of
from karyodesk.storage.case_format import JSON
from karyodesk.storage.certificate import Certificate

NAME = "karyodesk-lab.json"
SHORTEST_PASSPHRASE = 8


class LabFileError(EditError):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class Login:
    """What somebody has typed to show who they are."""

    person: str  # the id
    passphrase: str = field(repr=False)


@dataclass
class Contents:
    roster: Roster = field(default_factory=Roster)
    certificates: tuple[Certificate, ...] = ()  # the last is in use


_CONTENTS = TypeAdapter(list[Contents], config=JSON)  # a bare dataclass takes no config


class LabFile:
    """Every method reads the file anew. They raise EditError, and then nothing has changed."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME

    @classmethod
    def beside(cls, case: Path) -> LabFile | None:
        """A cases folder may keep its cases one folder down."""
        return next((lab for lab in map(cls, case.parents[:2]) if lab.exists()), None)

    def exists(self) -> bool:
        with suppress(OSError):
            return self.path.exists()
        return False

    def read(self) -> Contents:
        """A share that is away or a damaged file is never taken for a lab with no people."""
        try:
            [contents] = _CONTENTS.validate_json(self.path.read_bytes())
        except OSError as error:
            if isinstance(error, FileNotFoundError) and self.path.parent.is_dir():
                return Contents()
            raise LabFileError(
                f"The lab's people in {self.path} cannot be read: {cause_of(error)}."
            ) from error
        except ValueError as error:
            raise LabFileError(f"{self.path} is damaged. Restore it from your backup.") from error
        return contents

    def identify(self, login: Login) -> Person:
        return _identify(self.read().roster, login)

    def add(self, name: str, roles: tuple[Role, ...], passphrase: str, sponsor: Login | None) -> Person:
        person = Person(str(uuid4()), " ".join(name.split()), roles, _hash(passphrase))
        with self._changing() as lab:
            _put(lab, "added", person, _sponsor(lab.roster, person, sponsor))
        return person

    def change(self, person_id: str, name: str, roles: tuple[Role, ...], sponsor: Login) -> None:
        """A person with no roles has left the lab."""
        with self._changing() as lab:
            person = replace(_person(lab.roster, person_id), name=" ".join(name.split()), roles=roles)
            alone = not lab.roster.sponsors(person)
            by = _identify(lab.roster, sponsor) if alone else _sponsor(lab.roster, person, sponsor)
            _put(lab, "changed", person, by)

    def set_passphrase(self, person_id: str, passphrase: str, login: Login) -> None:
        """With the person's own `login` it is a change, and with a colleague's a reset."""
        with self._changing() as lab:
            person = replace(_person(lab.roster, person_id), passphrase_hash=_hash(passphrase))
            by = _identify(lab.roster, login)
            if by.id == person.id:
                _put(lab, "passphrase changed", person, by)
            else:
                _require(by, lab.roster.sponsors(person))
                _put(lab, "passphrase reset", replace(person, reset_by=by.name), by)

    def certificate(self, laboratory: str, by: Person) -> Certificate:
        """The one in use. A lab that has none is made one."""
        if not (known := self.read().certificates):
            with self._changing() as lab:
                if not lab.certificates:
                    _adopt(lab, certificate.make(laboratory), by)
                known = lab.certificates
        return known[-1]

    def use_certificate(self, new: Certificate, login: Login) -> None:
        with self._changing() as lab:
            by = _identify(lab.roster, login)
            _require(by, lab.roster.holding("reviewer"))
            _adopt(lab, new, by)

    def copy_to(self, other: LabFile) -> None:
        """Unless that has people of its own."""
        ours = self.read()
        with other._changing() as lab:
            if not lab.roster.people:
                lab.roster, lab.certificates = ours.roster, ours.certificates

    @contextmanager
    def _changing(self) -> Iterator[Contents]:
        self.read()  # the lock would make a folder where a share is away
        try:
            with shared_folder.changing(self.path):
                yield (lab := self.read())
                shared_folder.write(self.path, _CONTENTS.dump_json([lab], indent=2))
        except Timeout as error:
            raise LabFileError(f"Another computer is changing {self.path}. Try again.") from error
        except OSError as error:
            raise LabFileError(f"{self.path} cannot be written: {cause_of(error)}.") from error
        except atomic.ExportError as error:
            raise LabFileError(f"{error}.") from error


def _person(roster: Roster, person_id: str) -> Person:
    if not (person := roster.person(person_id)):
        raise EditError("Choose your name.")
    return person


def _identify(roster: Roster, login: Login) -> Person:
    import argon2

    person = _person(roster, login.person)
    if not person.roles:
        raise EditError(f"{person.name} has left the lab.")
    try:
        argon2.PasswordHasher().verify(person.passphrase_hash, _normal(login.passphrase))
    except (argon2.exceptions.VerificationError, ValueError) as error:
        reset = f" {person.reset_by} reset it last." if person.reset_by else ""
        raise EditError(f"That is not the passphrase of {person.name}.{reset}") from error
    return person


def _sponsor(roster: Roster, person: Person, login: Login | None) -> Person:
    """Who confirms it; the person themselves where nobody can."""
    if not (sponsors := roster.sponsors(person)):
        return person
    return _require(_identify(roster, login) if login else None, sponsors)


def _require(by: Person | None, allowed: list[Person]) -> Person:
    if not by or by not in allowed:
        names = " or ".join(person.name for person in allowed) or "a reviewer"
        raise EditError(f"This needs the passphrase of {names}.")
    return by


def _put(lab: Contents, act: Act, person: Person, by: Person) -> None:
    lab.roster = _noted(lab.roster.with_person(person), act, person.name, by, person.roles)


def _adopt(lab: Contents, new: Certificate, by: Person) -> None:
    lab.certificates = (*(replace(old, key=b"") for old in lab.certificates), new)
    lab.roster = _noted(lab.roster, "certificate", new.name, by)


def _noted(roster: Roster, act: Act, subject: str, by: Person, roles: tuple[Role, ...] = ()) -> Roster:
    now = datetime.now().astimezone().replace(microsecond=0)
    return replace(
        roster, events=(*roster.events, Event(now, act, subject, by.name, getpass.getuser(), roles))
    )


def _hash(passphrase: str) -> str:
    import argon2

    if len(passphrase.strip()) < SHORTEST_PASSPHRASE:
        raise EditError(f"A passphrase has at least {SHORTEST_PASSPHRASE} characters. A few words will do.")
    return argon2.PasswordHasher().hash(_normal(passphrase))


def _normal(passphrase: str) -> str:
    """Two keyboards may give the same accented letter as different characters."""
    return unicodedata.normalize("NFKC", passphrase)
