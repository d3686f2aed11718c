"""What people leave around a file's content: a Markdown fence, or a title above it."""

import re
from collections.abc import Iterator, Sequence

from hpner.corpus.reading.source_file import SourceFile
from hpner.text.schemes import parse_tag

_FENCE = re.compile(r"\s*```[a-z0-9-]*\s*", re.IGNORECASE)
_DATA = re.compile(r'[{}\t]|":|^\s*"?([\[<#]|null\s*$)|\|[ta]\|')
_MOST_TITLE_LINES = 5


def ends_in_a_tag(line: str) -> bool:
    return any(map(parse_tag, line[-1_000:].split()[1:][-1:]))


def title_length(head: Sequence[str]) -> int:
    """Count the first lines that could be a title: they are prose or empty, and hold no data."""
    filled = 0
    for count, line in enumerate(head):
        filled += bool(line.strip())
        is_data = _DATA.search(line[:1_000].rstrip()) or _FENCE.fullmatch(line)
        if is_data or filled > _MOST_TITLE_LINES or ends_in_a_tag(line):
            return count
    return 0


def without_title(file: SourceFile, head: Sequence[str], length: int) -> list[str]:
    """Empty a title's lines, so that the others keep their numbers."""
    numbers = [number for number, line in enumerate(head[:length], start=1) if line.strip()]
    file.note("lines above the data, left out", min(numbers, default=None), len(numbers))
    return ["\n"] * length + list(head[length:])


def unfenced(file: SourceFile, head: Sequence[str], rest: Iterator[str]) -> Iterator[str] | None:
    """Give the lines without the fence that opens and closes them, or None if there is none."""
    length = title_length(head)
    if length == len(head) or not _FENCE.fullmatch(head[length]):
        return None

    def lines() -> Iterator[str]:
        emptied = without_title(file, head, length)
        emptied[length] = "\n"
        numbered = enumerate((line for part in (emptied, rest) for line in part), start=1)
        for _, line in numbered:
            if line.strip() == "```":
                break
            yield line
        for number, line in numbered:
            if line.strip():
                cause = "the data are in a Markdown fence, and this line comes after it"
                raise file.fault(number, f"{cause}; keep only the data")

    return lines()
