"""One file that is being read, and the limits on what a file may hold."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from hpner.corpus.reading.options import Note, ReadOptions, parsed_keys
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Sentence

MOST_BYTES = 500 * 10**6
MOST_TOKENS = 10_000
MOST_TYPES = 1_000
# A reference is gold that may have predictions beside it, and of text only the tokens count.
Role = Literal["gold", "reference", "predictions", "text"]


class SourceFile:
    """A file with the user's options for it. It gathers the notes that they should hear.

    Predictions may come with their `gold`. They take its texts and sentence ends, and no mention.
    """

    def __init__(
        self, path: Path, options: ReadOptions, role: Role, gold: Sequence[Sentence] = ()
    ) -> None:
        self.path, self.options, self.role, self.gold = path, options, role, gold
        self.keys = parsed_keys(options.keys)
        self.notes: dict[str, Note] = {}
        self.types: set[str] = set()
        self.sides_read: set[str] = set()  # of a file that holds both annotations and predictions
        # The key that is read as predictions, another that could hold them, and their line.
        self.rival: tuple[str, str, int] | None = None
        self._documents: dict[Hashable, int] = {}

    @property
    def format(self) -> str | None:
        """The format that the user has named for this file."""
        names = (self.options.format or "").lower().split(",")
        name = names[-1 if self.role == "predictions" else 0].strip()
        is_for_predictions = (name, self.role) == ("answers", "reference") and len(names) == 1
        return None if name in ("", "auto") or is_for_predictions else name

    @property
    def is_one_of_two(self) -> bool:
        """Whether the user's options may be meant for its gold or its predictions, and not it."""
        return self.role in ("reference", "predictions")

    @property
    def labels_key(self) -> str | None:
        """The key or column that the user has named for this file's labels."""
        if self.role == "predictions" and "predictions" in self.keys:
            return self.keys["predictions"]
        return self.keys.get("tags") or self.keys.get("spans")

    def lacks_key(self, key: str, line: int) -> None:
        """Refuse a file that lacks a named key, unless that may be meant for the other of two."""
        is_its_own = self.role == "predictions" and key == self.keys.get("predictions")
        if is_its_own or not self.is_one_of_two:
            raise self.fault(line, f"--keys names {shorten(key)}, which is not here")
        self.note(f"places that lack {shorten(key)} of --keys, read as usual", line)

    def document_number(self, name: Hashable) -> int:
        return self._documents.setdefault(name, len(self._documents))

    def new_document(self) -> int:
        return self.document_number(object())

    def fault(self, line: int | None, cause: str) -> InputError:
        return InputError.at(self.path, line, cause)

    def note(self, what: str, line: int | None, count: int = 1) -> None:
        """Count something that was left out or repaired."""
        if count:
            known = self.notes.get(what) or Note(self.path, line, what, 0)
            self.notes[what] = replace(known, count=known.count + count)

    def add_types(self, line: int | None, types: Iterable[str]) -> None:
        self.types.update(types)
        if len(self.types) > MOST_TYPES:
            raise self.fault(line, f"there are over {MOST_TYPES:,} types, which is the limit")

    def check_length(self, line: int, tokens: int) -> None:
        if tokens > MOST_TOKENS:
            cause = f"this sentence has over {MOST_TOKENS:,} tokens, which is the limit"
            raise self.fault(line, f"{cause}; are the breaks between sentences missing?")

    def check_file_size(self) -> None:
        with suppress(OSError):  # reading it will say why
            self.check_size(self.path.stat().st_size)

    def check_size(self, size: int) -> None:
        if size > MOST_BYTES:
            limit = f"the limit is {MOST_BYTES // 10**6} MB"
            raise self.fault(None, f"it holds {size / 10**6:,.0f} MB, and {limit}; split it")
