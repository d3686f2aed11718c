"""brat's standoff format: a folder of NAME.txt files, each with its mentions in NAME.ann."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.reading.folders import DESCRIPTIONS, is_a_description
from hpner.corpus.reading.labelled_text import sentences_with
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import joined_fragments, settle_overlaps
from hpner.system.errors import InputError, shorten
from hpner.text.plain_files import read_text
from hpner.text.sentences import Sentence, Span, unsplit

_TEXT_BOUND = re.compile(
    r"T\S*\s+(?P<type>\S+)\s+(?P<offsets>\d+ \d+(?: ?; ?\d+ \d+)*)(?:\s(?P<quote>.*))?", re.ASCII
)
# Relations, events, attributes, normalizations, equivalences and notes.
_NO_MENTION = re.compile(r"[REAMN]\d\S*\s|[*#]")


class _Annotation(NamedTuple):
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
    """List the texts and annotations in a folder and those below it, except for hidden ones."""
    found = [path for path in folder.rglob("*") if path.suffix.lower() in (".txt", ".ann")]
    found.sort(key=lambda path: path.parts)  # Windows would sort the paths without their case
    return [p for p in found if not any(part[0] == "." for part in p.relative_to(folder).parts)]


def holds_brat(folder: Path) -> bool:
    return any(path.suffix.lower() == ".ann" for path in brat_files(folder))


def read_brat(file: SourceFile) -> Iterator[Sentence]:
    folder = file.path
    if not folder.is_dir():
        raise file.fault(None, "brat files are read together; give their folder")
    if not holds_brat(folder):
        raise file.fault(None, "this folder holds no brat files; give one file of it")
    found = brat_files(folder)
    file.check_size(sum(path.stat().st_size for path in found))
    paths = {(path.with_suffix(""), path.suffix.lower()): path for path in found}
    sentences: list[Sentence] = []
    for stem in dict.fromkeys(stem for stem, _ in paths):
        text_path, ann_path = paths.get((stem, ".txt")), paths.get((stem, ".ann"))
        if text_path and ann_path:
            file.path = ann_path  # for messages
            document = (sentences[-1].document or 0) + 1 if sentences else 0
            sentences += _document(file, text_path, document)
        elif ann_path:
            raise InputError.at(ann_path, None, f"its text, {stem.name}.txt, is missing")
        elif text_path and stem.name.lower().startswith(DESCRIPTIONS):
            if not is_a_description(stem.name):  # such as license_17, which may be a document
                file.path = folder
                file.note("texts with no .ann, taken for a README or a licence and left out", None)
        elif text_path:
            cause = f"{stem.name}.ann is missing; add an empty one if this text has no mentions"
            raise InputError.at(text_path, None, cause)
    file.path = folder
    return iter(sentences)


def _document(file: SourceFile, text_path: Path, document: int) -> list[Sentence]:
    encoding = file.options.encoding
    if file.role == "text":
        return [unsplit(read_text(text_path, encoding, newline=""), document)]
    lines = enumerate(map(str.strip, read_text(file.path, encoding).split("\n")), start=1)
    with_mentions = [(n, line) for n, line in lines if line and not _NO_MENTION.match(line)]
    annotations = [_annotation(file, number, line) for number, line in with_mentions]
    # Offsets count a CR and a byte order mark only if those were there when the text was labelled.
    saved = read_text(text_path, encoding, newline="")
    plain = saved.replace("\r\n", "\n")
    readings = (saved, plain, plain.replace("\n", "\r\n"), f" {saved}")
    text = max(readings, key=lambda reading: sum(each.fits(reading) for each in annotations))
    spans = [span for annotation in annotations for span in _spans(file, annotation, text)]
    spans = settle_overlaps(file, spans)
    try:
        return sentences_with(text, spans, document)
    except InputError as error:
        raise InputError.at(text_path, None, str(error)) from None


def _annotation(file: SourceFile, number: int, line: str) -> _Annotation:
    match = _TEXT_BOUND.fullmatch(line)
    if not match:
        cause = f"{shorten(line)} is not a brat annotation, such as 'T1\\tORG 0 7\\tKestrel'"
        raise file.fault(number, cause)
    offsets = [int(digits[:18]) for digits in re.findall(r"\d+", match["offsets"])]
    fragments = sorted(zip(offsets[::2], offsets[1::2], strict=True))
    return _Annotation(number, match["type"], fragments, match["quote"] or "")


def _spans(file: SourceFile, annotation: _Annotation, text: str) -> list[Span]:
    if not annotation.fits(text):
        found = f"{shorten(annotation.found_in(text))} in a text of {len(text):,} characters"
        cause = f"the offsets point at {found}, not at {shorten(annotation.quote)}"
        raise file.fault(annotation.line, cause)
    parts = joined_fragments(file, text, annotation.fragments, annotation.line)
    try:
        return [Span(*part, annotation.type, annotation.line).trimmed(text) for part in parts]
    except InputError as error:
        raise file.fault(annotation.line, str(error)) from None
