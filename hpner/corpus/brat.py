"""brat's standoff format: a folder of NAME.txt files, each with its mentions in NAME.ann."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.plain import read_text
from hpner.corpus.sentences import Sentence
from hpner.corpus.spans import Span, sentences_with
from hpner.errors import InputError, shorten

_TEXT_BOUND = re.compile(
    r"T\S*\s+(?P<type>\S+)\s+(?P<offsets>\d+ \d+(?: ?; ?\d+ \d+)*)(?:\s(?P<quote>.*))?", re.ASCII
)
# Relations, events, attributes, normalizations, equivalences and notes.
_NO_MENTION = re.compile(r"[REAMN]\d\S*\s|[*#]")
_NOT_DOCUMENTS = ("readme", "license", "licence")


class _Entry(NamedTuple):
    """A text-bound line. `quote` is the file's own copy of the text at its fragments."""

    line: int
    type: str
    fragments: list[tuple[int, int]]
    quote: str

    def found_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.fragments)

    def fits(self, text: str) -> bool:
        is_inside = all(start < end <= len(text) for start, end in self.fragments)
        return is_inside and self.quote.split() in ([], self.found_in(text).split())


def brat_files(folder: Path) -> list[Path]:
    """The texts and annotations in a folder and those below it, by name."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in (".txt", ".ann"))
    return sorted(
        path
        for path in found
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def holds_brat(folder: Path) -> bool:
    return any(path.suffix.lower() == ".ann" for path in brat_files(folder))


def read_brat(folder: Path, encoding: str | None) -> list[Sentence]:
    files = {(p.with_suffix(""), p.suffix.lower()): p for p in brat_files(folder)}
    sentences: list[Sentence] = []
    for stem in dict.fromkeys(stem for stem, _ in files):
        text, annotations = files.get((stem, ".txt")), files.get((stem, ".ann"))
        if text and annotations:
            document = (sentences[-1].document or 0) + 1 if sentences else 0
            sentences += sentences_with(*_document(text, annotations, encoding), document)
        elif annotations:
            raise InputError.at(annotations, None, f"its text, {stem.name}.txt, is missing")
        elif text and not stem.name.lower().startswith(_NOT_DOCUMENTS):
            cause = f"{stem.name}.ann is missing; add an empty one if this text has no mentions"
            raise InputError.at(text, None, cause)
    return sentences


def _document(text_path: Path, path: Path, encoding: str | None) -> tuple[str, list[Span]]:
    lines = enumerate(read_text(path, encoding).split("\n"), start=1)
    entries = [
        _entry(path, number, line.strip())
        for number, line in lines
        if line.strip() and not _NO_MENTION.match(line.strip())
    ]
    # Offsets count a CR and a byte order mark only if those were there when the text was labelled.
    saved = read_text(text_path, encoding, newline="")
    plain = saved.replace("\r\n", "\n")
    readings = (saved, plain, plain.replace("\n", "\r\n"), f" {saved}")
    text = max(readings, key=lambda reading: sum(entry.fits(reading) for entry in entries))

    spans = {span[:3]: span for span in (_span(path, entry, text) for entry in entries)}
    ordered = sorted(spans.values())
    for before, after in pairwise(ordered):
        if after.start < before.end:
            first, second = sorted((before.line, after.line))
            cause = f"overlapping spans: this one and that on line {first}; keep one of them"
            raise InputError.at(path, second, cause)
    return text, ordered


def _entry(path: Path, number: int, line: str) -> _Entry:
    if not (match := _TEXT_BOUND.fullmatch(line)):
        cause = f"{shorten(line)} is not a brat annotation, such as 'T1\\tORG 0 7\\tKestrel'"
        raise InputError.at(path, number, cause)
    offsets = [int(digits[:18]) for digits in re.findall(r"\d+", match["offsets"])]
    fragments = sorted(zip(offsets[::2], offsets[1::2], strict=True))
    return _Entry(number, match["type"], fragments, match["quote"] or "")


def _span(path: Path, entry: _Entry, text: str) -> Span:
    span = Span(entry.fragments[0][0], entry.fragments[-1][1], entry.type, entry.line).trimmed(text)
    # brat itself writes a mention that runs over a line break as fragments.
    gaps = (text[end:start] for (_, end), (start, _) in pairwise(entry.fragments))
    if not entry.fits(text):
        found = f"{shorten(entry.found_in(text))} in a text of {len(text):,} characters"
        cause = f"the offsets point at {found}, not at {shorten(entry.quote)}"
    elif any(gap.strip() for gap in gaps):
        cause = "discontinuous span: a mention must be one run of text; join or split its fragments"
    elif span.start == span.end:
        cause = "the span holds only white space"
    else:
        return span
    raise InputError.at(path, entry.line, cause)
