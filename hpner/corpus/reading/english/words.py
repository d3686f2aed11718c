"""Cutting words into tokens, with the result that spaCy's tokenizer has.

A word is a run of text with no white space. Each is first cut by itself. Then the exceptions that
this has torn apart, such as the `:)` of `x:):)`, are mended, which can depend on the words nearby.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

from hpner.corpus.reading.english.rules import english_rules

Tokens = tuple[str, ...]


def cut(word: str) -> Tokens:
    """Cut one word by itself."""
    exceptions = english_rules().exceptions
    if word.isascii() and (word.isalpha() or word.isdigit()):  # no pattern matches most words
        return exceptions.get(word) or (word,)
    return _cut(word, exceptions)


def _cut(word: str, exceptions: Mapping[str, Tokens]) -> Tokens:
    """Take a prefix and a suffix off in each round, until an exception or neither is left."""
    rules = english_rules()
    prefixes: list[str] = []
    suffixes: list[str] = []
    while word and word not in exceptions:
        found = rules.prefix.match(word)
        prefix = found[0] if found else ""
        rest = word.removeprefix(prefix)
        found = None if rest in exceptions else rules.suffix.search(rest)
        suffix = found[0] if found else ""
        if not (prefix or suffix):
            break
        if word.removesuffix(suffix) in exceptions:
            prefix = ""
        prefixes.append(prefix)
        suffixes.append(suffix)
        word = word[len(prefix) : len(word) - len(suffix)]
    middle = exceptions.get(word) or _cut_inside(word)
    return tuple(filter(None, [*prefixes, *middle, *reversed(suffixes)]))


def _cut_inside(word: str) -> Tokens:
    rules = english_rules()
    infixes = [found.span() for found in rules.infix.finditer(word) if found.start() > 0]
    if not infixes or rules.url.match(word):
        return (word,)
    edges = [edge for infix in infixes for edge in infix]
    return tuple(word[start:end] for start, end in zip([0, *edges], [*edges, None], strict=True))


def may_need_mending(tokens: Tokens) -> bool:
    """Say whether some of a word's tokens spell an exception, and are not that one's tokens."""
    exceptions = english_rules().exceptions
    if len(tokens) == 1:
        return False
    runs = (tokens[first:stop] for first, stop in _runs(tokens))
    return any(exceptions.get("".join(run), run) != run for run in runs)


def mended(words: Sequence[Tokens]) -> list[Tokens]:
    """Mend the exceptions in words that have a single space between them.

    Of torn exceptions that overlap, the longer wins, and then the earlier. One that runs over a
    space is not mended, and yet it wins over others.
    """
    exceptions = english_rules().exceptions
    tokens = tuple(token for word in words for token in word)
    word_of = [index for index, word in enumerate(words) for _ in word]
    torn = [(first, stop) for first, stop in _runs(tokens) if tokens[first:stop] in _torn_forms()]
    replacements: list[Tokens] = [(token,) for token in tokens]
    claimed: set[int] = set()
    for first, stop in sorted(torn, key=lambda run: (run[0] - run[1], run[0])):
        whole = exceptions.get("".join(tokens[first:stop]))
        if whole and word_of[first] == word_of[stop - 1] and claimed.isdisjoint((first, stop - 1)):
            replacements[first:stop] = [whole] + [()] * (stop - first - 1)
        claimed.update(range(first, stop))
    result: list[list[str]] = [[] for _ in words]
    for index, replacement in zip(word_of, replacements, strict=True):
        result[index] += replacement
    return [tuple(word) for word in result]


def _runs(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Give the first and the stop of each run of tokens that is short enough for an exception."""
    longest = _longest_exception()
    for first in range(len(tokens)):
        lengths = accumulate(map(len, tokens[first : first + longest]))
        for stop, length in enumerate(lengths, start=first + 1):
            if length > longest:
                break
            yield first, stop


@cache
def _longest_exception() -> int:
    return max(map(len, english_rules().exceptions))


@cache
def _torn_forms() -> frozenset[Tokens]:
    """Give the tokens that the patterns alone would make of each exception that they match."""
    rules = english_rules()
    finders = rules.prefix.match, rules.suffix.search, rules.infix.search
    matched = (word for word in rules.exceptions if any(find(word) for find in finders))
    return frozenset(_cut(word, {}) for word in matched)
