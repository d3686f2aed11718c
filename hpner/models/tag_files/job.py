"""What a run of `hpner tag` does to each file, and the parts in which a file's result comes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import metadata
from typing import Literal

from hpner.corpus.inputs.reading import InputReader
from hpner.corpus.reading.options import ReadOptions
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system.files import json_digest

Form = Literal["jsonl", "csv", "parquet"]
_VERSION = 1  # raise it whenever the same job would give other parts


@dataclass(frozen=True)
class Job:
    """All that decides a file's result. With `names_files`, each JSON line says its file."""

    tagger: Tagger
    settings: Settings
    reading: ReadOptions
    is_raw_text: bool
    form: Form
    device: str
    names_files: bool = False
    is_large: bool = False  # so that all workers decode in the fastest way, from their start

    def reader(self, notes: list[str]) -> InputReader:
        """Give a reader that adds what it has to say to `notes`."""
        options = replace(self.reading, hear=lambda note: notes.append(str(note)))
        return InputReader(options, self.is_raw_text)

    @cached_property
    def key(self) -> str:
        """A digest that is another for any job whose results could differ."""
        tagger = self.tagger
        parts = [_VERSION, metadata.version("hpner"), tagger.model.identity, tagger.splitter]
        parts += [tagger.point, self.settings, self.reading.given, self.is_raw_text]
        return json_digest(repr([*parts, self.form, self.device, self.names_files]))


@dataclass
class Part:
    """A small file's result, or a part of a large one's. `source` is the file's place in the run.

    `content` is lines of JSON or CSV, or rows in MessagePack for Parquet. A part with an `error`
    is its file's last. `ids` has eight bytes for each record's id, to find those that repeat.
    """

    source: int
    number: int = 0
    content: bytes = b""
    is_last: bool = True
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    ids: bytes = b""
    characters: int = 0  # of the input, if it is large
