"""What offsets count. A browser counts an emoji as two characters, and CRLF as one."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from hpner.corpus.reading.options import Offsets
from hpner.corpus.reading.records.entries import Entry, about_record
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Span

_Readings = dict[Offsets, list[Span]]  # spans in code points, by the unit they may be written in
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def settle_offsets(file: SourceFile, entries: Sequence[Entry], shown: set[Offsets]) -> None:
    """Turn the entries' offsets into code points, and add the units that they show to `shown`.

    A span's own copy of its text settles the unit. Failing that, a reading in which a span cuts a
    word or has a space at its edge gives way. Failing that, the file's other records must agree.
    """
    asked = file.options.offsets
    undecided: list[tuple[Entry, _Readings]] = []
    for entry in entries:
        with about_record(file, entry.line, entry.number):
            readings = _readings(entry.text, entry.spans)
            if entry.counts_code_points and "code-points" in readings and not asked:
                readings.pop("utf-16", None)
            if asked and asked not in readings:
                raise InputError(f"its offsets do not fit its text as {asked}")
            if asked or readings.get("code-points") == readings.get("utf-16"):
                _adopt(file, entry, readings, asked or "code-points")
                continue
            tidy = [unit for unit, spans in readings.items() if _are_tidy(entry.text, spans)]
            likely = tidy or list(readings)
            if len(likely) == 1:
                shown.update(likely)
                _adopt(file, entry, readings, likely[0])
            else:
                undecided.append((entry, readings))
    for entry, readings in undecided:
        with about_record(file, entry.line, entry.number):
            if len(shown) != 1:
                raise InputError(
                    "its offsets could count an emoji as one character or as two, as doccano does; "
                    "say which with --offsets code-points or --offsets utf-16"
                )
            _adopt(file, entry, readings, next(iter(shown)))


def _adopt(file: SourceFile, entry: Entry, readings: _Readings, unit: Offsets) -> None:
    if unit == "utf-16" and readings[unit] != entry.spans:
        file.note("records whose offsets count UTF-16 units, converted", entry.line)
    entry.spans = [span.trimmed(entry.text) for span in readings[unit]]
    cutting = sum(_cuts_a_word(entry.text, span) for span in entry.spans)
    file.note("spans that start or end inside a word, which is split there", entry.line, cutting)


def _readings(text: str, written: list[Span]) -> _Readings:
    """Give the readings that fit the text, or refuse the spans if none does."""
    readings: _Readings = {"code-points": written, "utf-16": _moved(written, _from_utf_16(text))}
    if "\r\n" in text:
        readings = {unit: _with_crlf(text, spans) for unit, spans in readings.items()}
    fitting = {unit: spans for unit, spans in readings.items() if _fit(text, spans)}
    if not fitting:
        span = next(span for span in written if not _fit(text, [span]))
        found = f"{shorten(text[span.start : span.end])} in a text of {len(text):,} characters"
        quote = "" if span.quote is None else f", not at {shorten(span.quote)}"
        raise InputError(f"the offsets {span.start} to {span.end} point at {found}{quote}")
    return fitting


def _with_crlf(text: str, written: list[Span]) -> list[Span]:
    """Move spans that counted each CRLF as one, if that makes them fit or makes them tidy."""
    breaks = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    moved = _moved(written, lambda offset: offset + bisect_left(breaks, offset))
    if not _fit(text, moved):
        return written
    is_better = not _fit(text, written) or (_are_tidy(text, moved) and not _are_tidy(text, written))
    return moved if is_better else written


def _are_tidy(text: str, spans: list[Span]) -> bool:
    is_spaced = any(text[span.start].isspace() or text[span.end - 1].isspace() for span in spans)
    return not is_spaced and not any(_cuts_a_word(text, span) for span in spans)


def _cuts_a_word(text: str, span: Span) -> bool:
    edges = span.start, span.end
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in edges)


def _fit(text: str, spans: list[Span]) -> bool:
    def quotes(span: Span) -> bool:
        if span.quote is None:
            return True
        # Label Studio writes a line break in its copy as the two characters \n.
        copies = span.quote.split(), span.quote.replace("\\n", " ").split()
        return text[span.start : span.end].split() in copies

    return all(0 <= span.start < span.end <= len(text) and quotes(span) for span in spans)


def _moved(spans: list[Span], move: Callable[[int], int]) -> list[Span]:
    return [span._replace(start=move(span.start), end=move(span.end)) for span in spans]


def _from_utf_16(text: str) -> Callable[[int], int]:
    """Give a function from UTF-16 units to code points, and to -1 in the middle of a character."""
    middles = [match.start() + count + 1 for count, match in enumerate(_TWO_UNITS.finditer(text))]
    inside = set(middles)
    return lambda offset: -1 if offset in inside else offset - bisect_left(middles, offset)
