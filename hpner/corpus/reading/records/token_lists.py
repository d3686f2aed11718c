"""A record's list of tokens, and the labels that count them: tags, or spans of tokens."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from hpner.corpus.reading.headings import named
from hpner.corpus.reading.records.entries import Record, Unit, as_score, first_of, integer, integers
from hpner.corpus.reading.records.items import Item
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import settle_mentions
from hpner.corpus.reading.tags import TagReader
from hpner.corpus.reading.word_edges import located
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Mention, Sentence, TokenOffsets, shared_offsets

Words = tuple[str, ...]
SAY_WHAT_OFFSETS_COUNT = (
    "if they count tokens, give --offsets tokens, with --keys last=end if a span holds its end"
)


def words_and_offsets(tokens: list[Any], text: str | None) -> tuple[Words, TokenOffsets | None]:
    """Give the words and, if the record says or shows it, where they lie in the text."""
    offsets: TokenOffsets | None = None
    words = tokens
    kinds = set(map(type, tokens))
    if text is not None and kinds == {dict} and all("start" in token for token in tokens):
        words, offsets = _words_at_offsets(tokens, text)
    elif dict in kinds:
        words = [first_of(t, ("text", "orth")) if isinstance(t, dict) else t for t in tokens]
    if not _are_strings(words) or "" in words:
        raise InputError('each of the "tokens" must be a string with some text')
    if offsets is None and text == " ".join(words):
        offsets = Sentence(tuple(words)).text_and_offsets().offsets
    return tuple(map(sys.intern, words)), offsets


def _words_at_offsets(tokens: list[Record], text: str) -> tuple[list[str], TokenOffsets]:
    starts = integers([token["start"] for token in tokens], "start")
    ends = integers([token.get("end") for token in tokens], "end")
    words: list[str] = []
    previous_end = 0
    for token, start, end in zip(tokens, starts, ends, strict=True):
        word = text[start:end]
        if token.get("text", word) != word or start < previous_end or end > len(text):
            raise InputError(f'the offsets of token {len(words)} do not point at it in "text"')
        words.append(word)
        previous_end = end
    return words, shared_offsets(starts, ends)


def _are_strings(values: list[Any]) -> bool:
    return set(map(type, values)) <= {str}


def from_tags(
    reader: TagReader, record: Record, words: Words, tags: list[Any], line: int
) -> tuple[Mention, ...]:
    scores = list_of(record, "score")
    for name, values in (("tags", tags), ("scores", scores)):
        if values is not None and len(values) != len(words):
            lengths = f"{len(words)} and {len(values)}"
            raise InputError(f"the tokens and {name} differ in length: {lengths}")
    lines = [line] * len(words)
    if not _are_strings(tags):
        tags = ["" if tag is None else str(tag) for tag in tags]
    parsed = reader.parse_all(tags, lines)
    return reader.mentions(parsed, scores and [*map(as_score, scores)], lines)


def name_tokens(items: Sequence[Item], offsets: TokenOffsets | None) -> bool:
    """Say whether the spans name tokens, and have no offsets but those tokens' edges."""
    for item in items:
        if item.get("first token") is None:
            return False
        for side, (edge, part) in enumerate((("start", "first token"), ("end", "last token"))):
            if offsets and item.get(edge) is not None:
                token = integer(item.get(part), f"token_{edge}")
                if token >= len(offsets) or offsets[token][side] != item.get(edge):
                    return False
    return True


def shown_unit(items: Sequence[Item], words: Words, text: str | None) -> Unit:
    """Say what the offsets beside a list of plain tokens count, if their record shows it."""
    places = [item.offsets() for item in items]
    copies = [_squeezed(item.names().get("text", "")) for item in items]
    if all(copies):
        found: dict[Unit, list[str]] = {
            "characters": [(text or "")[start:end] for start, end in places],
            "tokens": ["".join(words[start:end]) for start, end in places],
            "last token": ["".join(words[start : end + 1]) for start, end in places],
        }
        for unit, names in found.items():
            if [*map(_squeezed, names)] == copies:
                return unit
    if text is None:
        raise InputError(f'spans need a "text" for their offsets; {SAY_WHAT_OFFSETS_COUNT}')
    offsets = located(words, text) or Sentence(words).text_and_offsets().offsets
    starts, ends = map(set, zip(*offsets, strict=True))
    cuts_tokens = any(start not in starts or end not in ends for start, end in places)
    if cuts_tokens and all(end <= len(words) for _, end in places) and not all(copies):
        cause = "as characters, its offsets cut tokens"
        raise InputError(f"{cause}; {SAY_WHAT_OFFSETS_COUNT}, or else --offsets code-points")
    return "characters"


def from_token_spans(
    file: SourceFile, items: Sequence[Item], words: Words, line: int, unit: Unit | None
) -> tuple[Mention, ...]:
    """Read spans by their offsets in a unit or, with none, by `token_start` and `token_end`."""
    mentions: list[Mention] = []
    ragged = set()
    for item in items:
        if unit is None:
            first = integer(item.get("first token"), "token_start")
            last = integer(item.get("last token"), "token_end")
        else:
            first, end = item.offsets()
            last = end if unit == "last token" and "last" not in file.keys else end - 1
        if not first <= last < len(words):
            cause = f"the span {first} to {last} is not within the tokens 0 to {len(words) - 1}"
            is_held = unit != "tokens" or "last" in file.keys
            rule = "its last token" if is_held else "the token after it, or give --keys last=end"
            raise InputError(f"{cause}; a span's end must be {rule}")
        name = " ".join(words[first : last + 1])
        copy = item.names().get("text")
        if copy is not None and _letters(copy) != _letters(name):
            cause = f"the tokens {first} to {last} are {shorten(name)}"
            raise InputError(f"{cause}, and not the span's own text, {shorten(copy)}")
        mentions += [Mention(first, last, type_, item.score()) for type_ in item.types(name)]
        if item.get("ragged") is True:
            ragged.add((first, last, mentions[-1].type))
    settled = settle_mentions(file, mentions, line)
    if not ragged:
        return settled
    return tuple(replace(m, is_ragged=(m.first, m.last, m.type) in ragged) for m in settled)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _letters(text: str) -> str:
    """Keep the letters and digits, since tokenizers respell quotation marks and brackets."""
    return "".join(filter(str.isalnum, text.replace("-LRB-", "").replace("-RRB-", ""))).casefold()


def in_sentences(record: Record, offsets: TokenOffsets) -> list[TokenOffsets]:
    listed = record["sents"] if isinstance(record.get("sents"), list) else []
    starts = {str(sentence.get("start")) for sentence in listed if isinstance(sentence, dict)}
    cuts = [index for index, (start, _) in enumerate(offsets) if index == 0 or str(start) in starts]
    return [offsets[a:b] for a, b in pairwise([*cuts, len(offsets)])]


def list_of(record: Record, kind: str) -> list[Any] | None:
    keys = tuple(record)
    for place in named(kind, keys):
        if isinstance(record[keys[place]], list):
            return list(record[keys[place]])
    return None


def strings_of(record: Record, kind: str, size: int) -> tuple[str, ...] | None:
    values = list_of(record, kind) or []
    fits = len(values) == size and _are_strings(values)
    return tuple(map(sys.intern, values)) if fits else None
