"""Puts together two workstations' versions of a setting, as plain JSON data."""

from typing import Any


class ConflictError(Exception):
    """Both have changed the part that it names, and differently."""


def merged(base: Any, ours: Any, theirs: Any, part: str = "") -> Any:
    """With what each has changed since `base`. None stands for an item that is not there."""
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    parts = [_parts(each) for each in (base, ours, theirs)]
    before, mine, other = parts
    if before is None or mine is None or other is None:
        raise ConflictError(part)
    reordered = [name for name in mine if name in before] != [name for name in before if name in mine]
    names = mine | other if reordered else other | mine
    found = {name: merged(before.get(name), mine.get(name), other.get(name), name) for name in names}
    return found if isinstance(ours, dict) else list(filter(None, found.values()))


def joined(ours: Any, theirs: Any) -> Any:
    """Theirs, and after the items of each of their lists those that only ours has."""
    mine, other = _parts(ours), _parts(theirs)
    if mine is None or other is None:
        return theirs
    if isinstance(theirs, dict):
        return {name: joined(mine.get(name), part) for name, part in other.items()}
    return [*theirs, *(item for name, item in mine.items() if name not in other)]


def _parts(plain: Any) -> dict[str, Any] | None:
    """A record's fields, or the items of a list in which each has a name of its own."""
    if isinstance(plain, list) and all(isinstance(item, dict) and "name" in item for item in plain):
        named = {item["name"]: item for item in plain}
        return named if len(named) == len(plain) else None
    return plain if isinstance(plain, dict) else None
