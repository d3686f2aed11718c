"""Finding in its text each string of a language model's answer."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise

from hpner.corpus.reading.gold_tokens import gold_tokens
from hpner.corpus.reading.records.entries import Strings
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import flattest
from hpner.corpus.reading.unicode_patterns import unspaced, word_or_sign
from hpner.text.sentences import Invented, Span, TokenOffsets

_Place = tuple[int, int]
_LONGEST_OPENING = 24
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


@lru_cache(maxsize=50_000)
def _folded(text: str) -> str:
    """Give a text without its case and white space, and with one spelling of accents and quotes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_STRAIGHT_QUOTES)
    return "".join(text.casefold().split())


class _Index:
    """A text's tokens, in which a string is found from the tokens that could open it."""

    def __init__(self, text: str, tokens: TokenOffsets) -> None:
        self._tokens = tokens
        words = [_folded(text[start:end]) for start, end in tokens]
        self._text = "".join(words)
        self._starts = [0, *accumulate(map(len, words))]
        self._ending_at = {end: index for index, end in enumerate(self._starts[1:]) if words[index]}
        self._openings: defaultdict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            self._openings[word[:_LONGEST_OPENING]].append(index)

    def places(self, string: str) -> list[_Place]:
        key = _folded(string)
        openings = (key[:size] for size in range(1, min(len(key), _LONGEST_OPENING) + 1))
        found = []
        for first in chain.from_iterable(self._openings.get(each, ()) for each in openings):
            last = self._ending_at.get(self._starts[first] + len(key))
            if last is not None and self._text.startswith(key, self._starts[first]):
                found.append((self._tokens[first][0], self._tokens[last][1]))
        return sorted(found)


class _Finder:
    """The places of strings in one text, at the edges of its `tokens` if it came with any."""

    def __init__(self, text: str, tokens: TokenOffsets | None, *, may_cut_tokens: bool) -> None:
        self._text, self._may_cut_tokens = text, may_cut_tokens
        if not tokens:
            split = gold_tokens(text)
            tokens = list(_by_character(text, zip(split.starts, split.ends, strict=True)))
        self._by_token = _Index(text, tokens)

    @cached_property
    def _by_word(self) -> _Index:
        words = (match.span() for match in word_or_sign().finditer(self._text))
        return _Index(self._text, list(_by_character(self._text, words)))

    def places(self, string: str) -> list[_Place]:
        """Find a string exactly, or else in any case and spacing, or else as words of a token."""
        found = self._by_token.places(string)
        if not found and self._may_cut_tokens:  # such as Inc in Inc.
            found = self._by_word.places(string)
        return [(start, end) for start, end in found if self._text[start:end] == string] or found


def _by_character(text: str, tokens: Iterable[_Place]) -> Iterator[_Place]:
    """Cut tokens around each character of a script that shows no edges of words."""
    for start, end in tokens:
        if text[start:end].isascii():
            yield start, end
        else:
            edges = (
                edge for match in unspaced().finditer(text, start, end) for edge in match.span()
            )
            yield from pairwise(sorted({start, end, *edges}))


def placed(
    file: SourceFile,
    text: str,
    strings: Strings,
    line: int,
    tokens: TokenOffsets | None,
    *,
    may_cut_tokens: bool,
) -> tuple[list[Span], list[Invented]]:
    """Give a span for each occurrence of each string, and the strings that are not in the text."""
    if not strings.listed:
        return [], []
    finder = _Finder(text, tokens, may_cut_tokens=may_cut_tokens)
    by_string: defaultdict[str, list[Invented]] = defaultdict(list)
    for each in strings.listed:
        by_string[each.text].append(each)
    spans: list[Span] = []
    invented: dict[tuple[str, str], Invented] = {}
    for string, listings in by_string.items():
        places = finder.places(string)
        spans += _spans(listings, places, line, in_order=strings.in_order)
        for each in _likeliest_first(listings) if not places else ():
            invented.setdefault((string, each.type), each)
    file.add_types(line, (each.type for each in strings.listed))
    file.note("strings that are not in their text", line, len(invented))
    if file.options.overlaps == "keep":
        return spans, list(invented.values())
    # Of two that are as long, the one that is spelt as the text has it comes first.
    spans.sort(key=lambda span: (text[span.start : span.end] not in by_string, -(span.score or 0)))
    kept, left_out = flattest(spans, longest_first=file.options.overlaps != "shortest")
    lost = {(_folded(text[s.start : s.end]), s.type) for s in left_out}
    lost -= {(_folded(text[s.start : s.end]), s.type) for s in kept}
    file.note("strings that stand only where another one does, left out", line, len(lost))
    return kept, list(invented.values())


def _likeliest_first(listings: Sequence[Invented]) -> list[Invented]:
    return sorted(listings, key=lambda each: -(each.score or 0))


def _spans(
    listings: list[Invented], places: list[_Place], line: int, *, in_order: bool
) -> list[Span]:
    """Mark all of a string's places. One that is listed once for each takes its types in turn."""
    if in_order and len(listings) == len(places):
        pairs = list(zip(places, listings, strict=True))
    else:
        by_type: dict[str, Invented] = {}
        for each in _likeliest_first(listings):
            by_type.setdefault(each.type, each)
        pairs = [(place, each) for each in by_type.values() for place in places]
    return [Span(start, end, each.type, line, each.score) for (start, end), each in pairs]
