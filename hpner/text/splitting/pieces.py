"""Cutting a text of any length into pieces, which are split into sentences one by one."""

from collections.abc import Iterable, Iterator

import regex

from hpner.text.splitting import markup

_CHARACTERS_AT_ONCE = 1_000_000
_LONGEST_MARKUP = 200_000_000  # it is held until its end is seen
_LONGEST_ENDING = 100
# Where to cut a long text, from best to worst. Each is searched for from the end.
_CUTS = [
    regex.compile(rf"(?r){place}")
    for place in (r"\n[ \r]*\n", r"[.!?。]\r?\n", r"\p{Ll}{4}[.!?] |。", r"\n", r"\s")
]


def pieces(parts: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Give pieces of a bounded size, each with its start. The cuts depend on the text alone.

    A script or a tag that would fill most of a piece is in none.
    """
    parts = iter(parts)
    text = ""
    done = 0
    for part in parts:
        text += part
        start = 0
        while len(text) - start > _CHARACTERS_AT_ONCE:
            ending = markup.ending_of(text, start)
            if ending:
                text = _read_on(text, start, ending, parts)
                length = markup.length_at(text, start)
                if _CHARACTERS_AT_ONCE // 2 < length <= _LONGEST_MARKUP:
                    start += length
                    continue
            end = _end_of_piece(text, start)
            yield done + start, text[start:end]
            start = end
        text = text[start:]
        done += start
    yield done, text


def _end_of_piece(text: str, start: int) -> int:
    limit = start + _CHARACTERS_AT_ONCE
    earliest = start + _CHARACTERS_AT_ONCE // 2
    cuts = (place.search(text, earliest, limit) for place in _CUTS)
    end = next((cut.end() for cut in cuts if cut), limit)
    return markup.unfinished_from(text, start + 1, end)


def _read_on(text: str, start: int, ending: "regex.Pattern[str]", parts: Iterator[str]) -> str:
    """Add parts to a text until it holds all of the next `ending`, or the markup is too long."""
    read = [text]
    length = len(text)
    found = ending.search(text, start + 1)
    needed = found.end() + _LONGEST_ENDING if found else start + _LONGEST_MARKUP
    tail = text[-_LONGEST_ENDING:]
    while length < needed:
        part = next(parts, None)
        if part is None:
            break
        read.append(part)
        length += len(part)
        tail = tail[-_LONGEST_ENDING:] + part
        if not found:
            found = ending.search(tail)
            needed = length + _LONGEST_ENDING if found else needed
    return "".join(read)
