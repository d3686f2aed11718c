"""`point.json`: the settings of an exported tagger, and what was promised of them.

A file of version 1 has no splitter and says less of its evidence, so those fields have defaults.
From version 3, a file may hold a `VerifiedPoint`, which has a collection in place of evidence.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from hpner.models.settings import Settings
from hpner.models.verified_point import VerifiedPoint
from hpner.system import versioned
from hpner.system.errors import shorten
from hpner.system.files import write_whole
from hpner.system.locations import POINT_NAME
from hpner.text.splitting.splitter import Splitter

FORMAT_VERSION = 3
FEWEST_DOCUMENTS = 10  # on which a promise may rest, so that they show how errors cluster
BLOCK_SENTENCES = 20  # that count as one document, in a text that marks none

Subject = Literal["mentions", "new-names"]
Form = Literal["tokens", "rebuilt text", "raw text", "predictions"]


@dataclass(frozen=True)
class Choice:
    """A threshold, and what it gave on the tuning text."""

    threshold: float
    precision: float
    recall: float


@dataclass(frozen=True)
class Kept:
    """Some of the mentions that a threshold kept on the tuning text."""

    documents: int
    mentions: int
    names: int
    precision: float | None


@dataclass(frozen=True)
class TypePromise:
    """What could be promised of one type.

    With no `promised` choice, `highest` is the precision that could be promised instead, and
    `data_needed` how many times as much labelled text `wanted` would take, if any would.
    `rests_on` is what the threshold kept or, with none, all that the model found. `new_names` is
    the part whose names training never held, and `as_text` the choice on text rebuilt from tokens.
    """

    wanted: float
    promised: Choice | None
    face_value: Choice | None
    highest: float | None = None
    data_needed: float | None = None
    has_mentions: bool = True  # both in the gold and from the model
    rests_on: Kept | None = None
    new_names: Kept | None = None
    as_text: Choice | None = None


@dataclass(frozen=True)
class Evidence:
    """The labelled text on which a promise rests.

    `trained_on` counts the documents left out, and is None where training text is not known.
    `is_dev` says that some of the text is that on which the model was chosen. `copies` counts the
    sentences left out as such, and `forms` are those of the text in which the model was measured.
    """

    name: str
    fingerprint: str
    documents: int
    sentences: int
    trained_on: int | None
    sentences_left_out: int
    is_dev: bool
    copies: int = 0
    marks_documents: bool = True
    forms: tuple[Form, ...] = ()


@dataclass(frozen=True)
class Point:
    """An operating point, whose promises hold together on text that `splitter` splits.

    They hold even if the tuning text chose the model among `chosen_among` rivals.
    """

    model: str
    settings: Settings
    confidence: float
    promises: dict[str, TypePromise]
    evidence: Evidence
    on: Subject = "mentions"
    splitter: Splitter | None = None
    chosen_among: int = 1
    libraries: tuple[str, ...] = ()  # with which it was measured, as in `Abilities`

    @property
    def promised_types(self) -> list[str]:
        return [type_ for type_, promise in self.promises.items() if promise.promised]

    def types_promised_in(self, text_digest: Callable[[], str]) -> list[str]:
        """List the types that are promised in a document. This promise is for a kind of text."""
        return self.promised_types


AnyPoint = Point | VerifiedPoint


def write_point(folder: Path, point: AnyPoint) -> None:
    if type(point.splitter) is not Splitter:  # a model's own tokenizer is saved with that model
        point = replace(point, splitter=None)
    write_whole(folder / POINT_NAME, versioned.dumped(FORMAT_VERSION, asdict(point), indent=1))


def read_point(folder: Path) -> AnyPoint | None:
    if not (folder / POINT_NAME).exists():
        return None
    advice = "mend it, or export the tagger again"
    with versioned.loaded(folder / POINT_NAME, FORMAT_VERSION, advice) as stored:
        point: AnyPoint
        if "collection" in stored:
            point = versioned.converted(stored, VerifiedPoint)
        else:
            point = versioned.converted(stored, Point)
        for type_ in point.promises:
            if type_ not in point.settings.cutoffs:
                raise ValueError(f"{shorten(type_)} is neither among its thresholds nor left out")
    return point
