"""`point.json`: the settings of an exported tagger, and what was promised of them."""

from dataclasses import asdict, dataclass
from pathlib import Path

from hpner import versioned
from hpner.models.settings import Settings
from hpner.store.files import write_whole

FORMAT_VERSION = 1
POINT_NAME = "point.json"


@dataclass(frozen=True)
class Choice:
    """A threshold, and what it gave on the tuning text."""

    threshold: float
    precision: float
    recall: float


@dataclass(frozen=True)
class TypePromise:
    """With no `promised` choice, `highest` is the precision that could be promised instead.

    `data_needed` is then how many times as much labelled text `wanted` would take, if any would.
    """

    wanted: float
    promised: Choice | None
    face_value: Choice | None
    highest: float | None = None
    data_needed: float | None = None
    has_mentions: bool = True  # both in the gold and from the model


@dataclass(frozen=True)
class Evidence:
    """`trained_on` counts the documents left out, and is None where training text is not known.

    `is_dev` says that some of the text is that on which the model was chosen.
    """

    name: str
    fingerprint: str
    documents: int
    sentences: int
    trained_on: int | None
    sentences_left_out: int
    is_dev: bool


@dataclass(frozen=True)
class Point:
    """The promises hold all together, at `confidence`."""

    model: str
    settings: Settings
    confidence: float
    promises: dict[str, TypePromise]
    evidence: Evidence

    @property
    def promised_types(self) -> list[str]:
        return [type_ for type_, own in self.promises.items() if own.promised]


def write_point(folder: Path, point: Point) -> None:
    write_whole(folder / POINT_NAME, versioned.dumped(FORMAT_VERSION, asdict(point), indent=1))


def read_point(folder: Path) -> Point | None:
    if not (folder / POINT_NAME).exists():
        return None
    return versioned.read(folder / POINT_NAME, FORMAT_VERSION, Point, "export it again")
