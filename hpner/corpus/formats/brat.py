"""brat's standoff format: a folder of NAME.txt files, each with its mentions in NAME.ann."""

import re
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import flat, sentences_with
from hpner.system.errors import InputError, shorten
from hpner.text.plain_files import read_text
from hpner.text.sentences import Sentence, Span, unsplit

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


def read_brat(intake: SourceFile) -> list[Sentence]:
    folder = intake.path
    files = {(p.with_suffix(""), p.suffix.lower()): p for p in brat_files(folder)}
    sentences: list[Sentence] = []
    for stem in dict.fromkeys(stem for stem, _ in files):
        text, annotations = files.get((stem, ".txt")), files.get((stem, ".ann"))
        if text and annotations:
            intake.path = annotations  # for messages
            document = (sentences[-1].document or 0) + 1 if sentences else 0
            sentences += _document(intake, text, document)
        elif annotations:
            raise InputError.at(annotations, None, f"its text, {stem.name}.txt, is missing")
        elif text and not stem.name.lower().startswith(_NOT_DOCUMENTS):
            cause = f"{stem.name}.ann is missing; add an empty one if this text has no mentions"
            raise InputError.at(text, None, cause)
    intake.path = folder
    return sentences


def _document(intake: SourceFile, text_path: Path, document: int) -> list[Sentence]:
    encoding = intake.options.encoding
    if intake.role == "text":
        return [unsplit(read_text(text_path, encoding, newline=""), document)]
    lines = enumerate(read_text(intake.path, encoding).split("\n"), start=1)
    entries = [
        _entry(intake, number, line.strip())
        for number, line in lines
        if line.strip() and not _NO_MENTION.match(line.strip())
    ]
    # Offsets count a CR and a byte order mark only if those were there when the text was labelled.
    saved = read_text(text_path, encoding, newline="")
    plain = saved.replace("\r\n", "\n")
    readings = (saved, plain, plain.replace("\n", "\r\n"), f" {saved}")
    text = max(readings, key=lambda reading: sum(entry.fits(reading) for entry in entries))
    spans = flat(intake, (span for entry in entries for span in _spans(intake, entry, text)))
    try:
        return sentences_with(text, spans, document)
    except InputError as error:
        raise InputError.at(text_path, None, str(error)) from None


def _entry(intake: SourceFile, number: int, line: str) -> _Entry:
    if not (match := _TEXT_BOUND.fullmatch(line)):
        cause = f"{shorten(line)} is not a brat annotation, such as 'T1\\tORG 0 7\\tKestrel'"
        raise intake.fault(number, cause)
    offsets = [int(digits[:18]) for digits in re.findall(r"\d+", match["offsets"])]
    fragments = sorted(zip(offsets[::2], offsets[1::2], strict=True))
    return _Entry(number, match["type"], fragments, match["quote"] or "")


def _spans(intake: SourceFile, entry: _Entry, text: str) -> list[Span]:
    if not entry.fits(text):
        found = f"{shorten(entry.found_in(text))} in a text of {len(text):,} characters"
        cause = f"the offsets point at {found}, not at {shorten(entry.quote)}"
        raise intake.fault(entry.line, cause)
    # brat itself writes a mention that runs over a line break as fragments.
    parts = entry.fragments[:1]
    for start, end in entry.fragments[1:]:
        last_start, last_end = parts[-1]
        if text[last_end:start].strip():
            parts.append((start, end))
        else:
            parts[-1] = last_start, max(last_end, end)
    if len(parts) > 1:
        match intake.options.fragments:
            case "whole":
                intake.note("discontinuous mentions, kept whole", entry.line)
                parts = [(parts[0][0], parts[-1][1])]
            case "parts":
                intake.note("discontinuous mentions, kept as parts", entry.line)
            case None:
                cause = "discontinuous span: a mention is one run of text"
                advice = "keep it with --fragments whole, or its pieces with --fragments parts"
                raise intake.fault(entry.line, f"{cause}; {advice}")
    try:
        return [Span(*part, entry.type, entry.line).trimmed(text) for part in parts]
    except InputError as error:
        raise intake.fault(entry.line, str(error)) from None
