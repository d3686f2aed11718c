"""One file that is being read, and the limits on what a file may hold."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from hpner.corpus.reading.options import Note, ReadOptions
from hpner.system.errors import InputError

MOST_BYTES = 500 * 10**6
MOST_TOKENS = 10_000
MOST_TYPES = 1_000
# A reference is gold that may have predictions beside it, and of text only the tokens count.
Role = Literal["gold", "reference", "predictions", "text"]


class SourceFile:
    """A file with the user's options for it. It gathers the notes that they should hear."""

    def __init__(self, path: Path, options: ReadOptions, role: Role) -> None:
        self.path, self.options, self.role = path, options, role
        self.notes: dict[str, Note] = {}
        self.types: set[str] = set()
        self.sides_read: set[str] = set()  # of a file that holds both annotations and predictions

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
