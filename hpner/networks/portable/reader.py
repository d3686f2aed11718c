"""What a portable network is stored as, and what it does."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from numpy.typing import NDArray

from hpner.decoding.decodes import Decodes
from hpner.text.sentences import Sentence

ReaderName = Literal["neural", "features", "classifier"]
Arrays = dict[str, NDArray[Any]]
Design = dict[str, Any]  # fit for JSON
Files = Mapping[str, Path]  # under their roles, such as "tokenizer"


class Reader(Protocol):
    def read(self, sentences: Sequence[Sentence]) -> Decodes: ...


class Converted(NamedTuple):
    """A network in its portable form. `reader` names the module here whose `load` takes it.

    `files` are named by their role and a suffix. `origin` is the model that it started from.
    """

    reader: ReaderName
    design: Design
    files: dict[str, bytes]
    origin: str | None = None
