"""What offsets count. A browser counts an emoji as two characters, and CRLF as one."""

import re
from bisect import bisect_left
from collections.abc import Callable

from hpner.corpus.reading.entries import Entry
from hpner.corpus.reading.options import Offsets
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Span

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def readings(entry: Entry) -> dict[Offsets, list[Span]]:
    """The entry's spans in code points, by each unit that they could have been written in.

    A span's own copy of its text settles that. Failing one, a reading in which a span cuts a word
    or has a space at its edge gives way to one in which none does.
    """
    text, spans = entry.text, entry.spans
    each: dict[Offsets, list[Span]] = {
        "code-points": spans,
        "utf-16": _moved(spans, _from_utf_16(text)),
    }
    if "\r\n" in text:
        restored = _from_plain_line_ends(text)
        each = {unit: _likelier(text, own, _moved(own, restored)) for unit, own in each.items()}
    fitting = {unit: own for unit, own in each.items() if _fit(text, own)}
    if not fitting:
        span = next(span for span in spans if not _fit(text, [span]))
        found = f"{shorten(text[span.start : span.end])} in a text of {len(text):,} characters"
        quote = "" if span.quote is None else f", not at {shorten(span.quote)}"
        raise InputError(f"the offsets {span.start} to {span.end} point at {found}{quote}")
    if entry.units in fitting:
        return {"code-points": fitting["code-points"]}
    return fitting


def tidy(text: str, spans: list[Span]) -> bool:
    is_spaced = any(text[s.start].isspace() or text[s.end - 1].isspace() for s in spans)
    return not is_spaced and not any(cuts_a_word(text, span) for span in spans)


def cuts_a_word(text: str, span: Span) -> bool:
    edges = span.start, span.end
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in edges)


def _likelier(text: str, written: list[Span], moved: list[Span]) -> list[Span]:
    """Spans stay as written unless moving them makes them fit, or makes them tidy."""
    if not _fit(text, moved):
        return written
    is_better = not _fit(text, written) or (tidy(text, moved) and not tidy(text, written))
    return moved if is_better else written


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
    """-1 is the middle of a character."""
    middles = [match.start() + count + 1 for count, match in enumerate(_TWO_UNITS.finditer(text))]
    inside = set(middles)
    return lambda offset: -1 if offset in inside else offset - bisect_left(middles, offset)


def _from_plain_line_ends(text: str) -> Callable[[int], int]:
    breaks = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    return lambda offset: offset + bisect_left(breaks, offset)
