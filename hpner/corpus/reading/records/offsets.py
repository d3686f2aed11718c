"""What offsets count. A browser counts an emoji as two characters, and CRLF as one."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hpner.corpus.reading.records.entries import AboutRecord, Entry
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.word_edges import cuts_a_word
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Span


class Counting(NamedTuple):
    """A way to count a text's characters."""

    is_utf_16: bool
    is_crlf_one: bool


Shown = tuple[set[bool], set[bool]]  # the values of `Counting`'s fields that records have shown
_Readings = dict[Counting, list[Span]]  # spans in code points, by how they may have been counted
_PYTHON, _BROWSER = Counting(False, False), Counting(True, True)
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def settle_offsets(file: SourceFile, entries: Sequence[Entry], shown: Shown) -> None:
    """Turn the entries' offsets into code points, and add the counting that they show to `shown`.

    A span's own copy of its text settles it. Failing that, a reading in which a span cuts a word
    or has a space at its edge gives way. Failing that, the file's other records must agree.
    """
    undecided: list[tuple[Entry, _Readings]] = []
    for entry in entries:
        with AboutRecord(file, entry.line, entry.number):
            if "\r\n" not in entry.text and not _TWO_UNITS.search(entry.text):
                _check_fit(entry.text, entry.spans)
                _adopt(file, entry, entry.spans)
                continue
            readings = _likeliest(file, entry)
            if not _agree(readings):
                undecided.append((entry, readings))
                continue
            for known, values in zip(shown, zip(*readings, strict=True), strict=True):
                if len(set(values)) == 1 and not entry.counts_code_points:
                    known.update(values)
            _adopt_reading(file, entry, readings)
    for entry, readings in undecided:
        with AboutRecord(file, entry.line, entry.number):
            for field, known in enumerate(shown):
                fitting = {how: s for how, s in readings.items() if known == {how[field]}}
                readings = fitting or readings
            if not _agree(readings):
                raise _ambiguous(readings)
            _adopt_reading(file, entry, readings)


def _likeliest(file: SourceFile, entry: Entry) -> _Readings:
    """Give the readings that fit the text and the user's word, and of those the tidiest."""
    text, asked = entry.text, file.options.offsets
    readings = _readings(text, entry.spans)
    if not readings:
        _check_fit(text, entry.spans)
    if asked == "browser":
        readings = {how: spans for how, spans in readings.items() if how == _BROWSER}
    elif asked or entry.counts_code_points:
        in_unit = {how: s for how, s in readings.items() if how.is_utf_16 == (asked == "utf-16")}
        readings = in_unit if in_unit or asked else readings
    if not readings:
        raise InputError(f"its offsets do not fit its text as {asked}")
    faults = {how: sum(_is_untidy(text, span) for span in spans) for how, spans in readings.items()}
    readings = {how: s for how, s in readings.items() if faults[how] == min(faults.values())}
    if asked or entry.counts_code_points:
        return {how: s for how, s in readings.items() if not how.is_crlf_one} or readings
    return readings


def _agree(readings: _Readings) -> bool:
    return len({tuple(spans) for spans in readings.values()}) == 1


def _ambiguous(readings: _Readings) -> InputError:
    if _agree({how: spans for how, spans in readings.items() if not how.is_crlf_one}):
        cause = "its offsets could count a CRLF line end as two characters or as one"
        advice = "--offsets code-points or --offsets browser"
    else:
        cause = "its offsets could count an emoji as one character or as two"
        advice = "--offsets code-points or --offsets utf-16"
    return InputError(f"{cause}, as doccano does; say which with {advice}")


def _adopt_reading(file: SourceFile, entry: Entry, readings: _Readings) -> None:
    if all(how.is_utf_16 for how in readings) and next(iter(readings.values())) != entry.spans:
        file.note("records whose offsets count UTF-16 units, converted", entry.line)
    _adopt(file, entry, next(iter(readings.values())))


def _adopt(file: SourceFile, entry: Entry, spans: list[Span]) -> None:
    text = entry.text
    entry.spans = []
    for written in spans:
        if text[written.start : written.end].isspace():
            file.note("spans that hold only white space, left out", entry.line)
            continue
        span = written.trimmed(text)
        entry.spans.append(span)
        if cuts_a_word(text, span.start, span.end):
            file.note("spans that start or end inside a word, which is split there", entry.line)


def _readings(text: str, written: list[Span]) -> _Readings:
    """Give the readings that fit the text."""
    breaks = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    with_line_feeds = _moved(written, _from_utf_16(text.replace("\r\n", "\n")))

    def past_crlf(offset: int) -> int:
        return offset + bisect_left(breaks, offset)

    readings = {
        _PYTHON: written,
        Counting(True, False): _moved(written, _from_utf_16(text)),
        Counting(False, True): _moved(written, past_crlf),
        _BROWSER: _moved(with_line_feeds, past_crlf),
    }
    return {how: spans for how, spans in readings.items() if all(_fits(text, s) for s in spans)}


def _check_fit(text: str, spans: list[Span]) -> None:
    for span in spans:
        if not _fits(text, span):
            raise _misfit(text, span)


def _misfit(text: str, span: Span) -> InputError:
    found = f"{shorten(text[span.start : span.end])} in a text of {len(text):,} characters"
    cause = f"the offsets {span.start} to {span.end} point at {found}"
    if span.quote is None:
        return InputError(cause)
    if _fits(text, span._replace(end=span.end + 1)):
        advice = "its end is its last character, so give --keys last=end"
    else:
        advice = "mend them, or have each string found in the text with --format answers"
    return InputError(f"{cause}, not at {shorten(span.quote)}; {advice}")


def _is_untidy(text: str, span: Span) -> bool:
    is_spaced = text[span.start].isspace() or text[span.end - 1].isspace()
    return is_spaced or cuts_a_word(text, span.start, span.end)


def _fits(text: str, span: Span) -> bool:
    if not 0 <= span.start < span.end <= len(text):
        return False
    if span.quote is None:
        return True
    # Label Studio writes a line break in its copy as the two characters \n.
    copies = span.quote.split(), span.quote.replace("\\n", " ").split()
    return text[span.start : span.end].split() in copies


def _moved(spans: list[Span], move: Callable[[int], int]) -> list[Span]:
    return [span._replace(start=move(span.start), end=move(span.end)) for span in spans]


def _from_utf_16(text: str) -> Callable[[int], int]:
    """Give a function from UTF-16 units to code points, and to -1 in the middle of a character."""
    middles = [match.start() + count + 1 for count, match in enumerate(_TWO_UNITS.finditer(text))]
    inside = set(middles)
    return lambda offset: -1 if offset in inside else offset - bisect_left(middles, offset)
