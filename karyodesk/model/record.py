"""What a case says besides its cells, and the lab's settings that a new case starts from."""

from dataclasses import asdict, dataclass, field, replace
from datetime import date
from itertools import pairwise
from typing import Literal, get_args

from karyodesk.model.assay_field import AssayData
from karyodesk.model.review_entry import ReviewEntry
from karyodesk.model.routing import Routing
from karyodesk.model.settlement import Settlement
from karyodesk.model.template import Taken
from karyodesk.model.worksheet import MicroscopeCell

Edition = Literal[2020, 2024]
EDITIONS: tuple[Edition, ...] = get_args(Edition)
Mos = Literal["constitutional", "always", "never"]  # in which studies "mos" is written
Sex = Literal["", "female", "male", "other"]
Recipient = Literal["", "XX", "XY"]
EARLIEST_YEAR = 1900
DATES = ("born", "collected", "received")  # in the order in which they must fall
DETAILS = {
    "patient": "Patient",
    "patient_id": "Patient number",
    "born": "Date of birth",
    "specimen": "Specimen",
    "specimen_id": "Specimen number",
    "collected": "Collected",
    "received": "Received",
    "referrer": "Referrer",
    "order_id": "Order number",
}
Failure = Literal["", "no_growth", "contaminated", "too_few", "too_poor", "unsuitable"]
FAILURES: dict[Failure, str] = {
    "no_growth": "The culture did not grow.",
    "contaminated": "The culture was contaminated.",
    "too_few": "The culture gave too few metaphases.",
    "too_poor": "The metaphases were too poor to analyse.",
    "unsuitable": "The specimen was unsuitable for culture.",
}
NO_RESULT = "Nothing can be concluded about the chromosomes from this study."


@dataclass(frozen=True)
class Counts:
    """Of cells. A karyotyped cell is also analysed, and an analysed one is also counted."""

    counted: int = 0
    analysed: int = 0
    karyotyped: int = 0

    def __str__(self) -> str:
        return ", ".join(f"{number} {word}" for word, number in asdict(self).items() if number)


@dataclass(frozen=True)
class StudyType:
    name: str
    needs: Counts
    neoplastic: bool = False
    cleared: int = 2  # the cells in which each class is to be compared band by band
    days: int = 0  # from a specimen's receipt until its report is due; 0 for no such day


CONSTITUTIONAL = StudyType("Constitutional", Counts(20, 5, 2))
NEOPLASTIC = StudyType("Neoplastic", Counts(analysed=20, karyotyped=2), neoplastic=True)


@dataclass(frozen=True)
class OutsideResult:
    """Of a test that was made elsewhere, such as FISH or an array. It is printed as it was typed."""

    test: str
    result: str
    abnormal: bool  # or uncertain
    source: str = ""  # the laboratory, its number and the date
    meaning: str = ""

    @property
    def verdict(self) -> str:
        return "Abnormal or uncertain" if self.abnormal else "Nothing abnormal found by this test"

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.test, self.result, self.verdict, self.meaning, self.source)))


@dataclass(frozen=True)
class Record:
    patient: str = ""
    patient_id: str = ""
    born: date | None = None
    sex: Sex = ""
    specimen: str = ""  # its kind
    specimen_id: str = ""
    referrer: str = ""
    collected: date | None = None
    received: date | None = None
    indication: str = ""
    # The case keeps its own copy of the lab's settings, so that it reads the same on every computer.
    study_type: StudyType = field(default=CONSTITUTIONAL, metadata={"alias": "profile"})  # its stored name
    mos: Mos = "constitutional"
    edition: Edition = 2024
    sex_chromosomes: str = ""  # the patient's own, in a neoplastic study; read from the cells if empty
    karyotype: str = ""  # as the reader typed it, valid or not; while empty, the proposal stands
    interpretation: str = ""
    limitations: str = ""
    metaphases: bool = False  # the report shows each karyogram's metaphase
    partials: tuple[str, ...] = ()  # the classes of which it shows partial karyograms
    partial_ideograms: bool = False  # with the normal and the derived ideogram beside them
    assay: str = ""  # the name of the one at work, if any
    assay_data: AssayData = ()
    recipient: Recipient = ""  # the patient's own sex chromosomes, after a transplant from the other sex
    settlements: tuple[Settlement, ...] = ()  # of the checks before signing, lapsed ones included
    removed: tuple[tuple[str, str], ...] = ()  # each removed cell's image, and the karyotype that it showed
    order_id: str = ""  # of the order that asked for the study
    order_system: str = ""  # whose number that is, as a URI, where the order said so
    routing: Routing = field(default_factory=Routing)
    microscope: tuple[MicroscopeCell, ...] = ()
    failure: Failure = ""  # why the study has no result, whatever its cells show
    outside: tuple[OutsideResult, ...] = ()
    template: Taken | None = None
    review: tuple[ReviewEntry, ...] = ()  # the second review, lapsed agreements included


def date_fault(record: Record) -> str:
    """A prenatal specimen, too, is filed under someone who has been born."""
    given = [(DETAILS[name], day) for name in DATES if (day := getattr(record, name))]
    for label, day in given:
        if day > date.today():
            return f"{label}: {day} is in the future."
    for (first, earlier), (second, later) in pairwise(given):
        if later < earlier:
            return f"“{second}” is earlier than “{first}”."
    return ""


@dataclass(frozen=True)
class Lab:
    # A new case takes the first.
    study_types: tuple[StudyType, ...] = field(
        default=(CONSTITUTIONAL, NEOPLASTIC), metadata={"alias": "profiles"}
    )
    mos: Mos = "constitutional"
    edition: Edition = 2024

    def __post_init__(self) -> None:
        names = [study_type.name for study_type in self.study_types]
        if not names or not all(names) or len(set(names)) < len(names):
            raise ValueError("There must be a study type, and each needs a name of its own.")

    def new_record(self) -> Record:
        return self.applied_to(Record(study_type=self.study_types[0]))

    def applied_to(self, record: Record) -> Record:
        study_type = next(
            (p for p in self.study_types if p.name == record.study_type.name), record.study_type
        )
        return replace(record, study_type=study_type, mos=self.mos, edition=self.edition)
