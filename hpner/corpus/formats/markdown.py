"""Mentions written as Markdown's links, as Rasa has them: `- [Kestrel](ORG) grew`."""

import re
from collections.abc import Iterator, Sequence

from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import shorten
from hpner.text.sentences import Sentence

MENTION = re.compile(r"\[([^][]+)\]\(([^\W\d][\w-]*)\)")
_BULLET = re.compile(r"\s*[-*+] ")
_OTHER_LINK = re.compile(r"\][({]")


def recognises(head: Sequence[str]) -> bool:
    """Look for a list, under any headings, that has a link to a type."""
    texts = [line[:10_000] for line in head if line.strip() and not line.startswith("#")]
    return all(map(_BULLET.match, texts)) and any(map(MENTION.search, texts))


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    return read_records(file, _records(file, lines))


def _records(file: SourceFile, lines: Iterator[str]) -> Iterator[NumberedValue]:
    for number, line in enumerate(lines, start=1):
        if not line.strip() or re.match("#+ ", line):
            continue
        bullet = _BULLET.match(line)
        text, *pieces = MENTION.split(line[bullet.end() if bullet else 0 :])
        spans = []
        for name, type_, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            spans.append([len(text), len(text) + len(name), type_])
            text += name + after
        if _OTHER_LINK.search(text):
            cause = f"{shorten(text.strip())} has a link that names no type, as [Oslo](LOC) does"
            raise file.fault(number, cause)
        yield number, {"text": text, "spans": spans}
