"""Tokens as a person would type them. Only white space changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from hpner.text.sentences import Sentence, Source
from hpner.text.splitting.lines import AN_IDEOGRAPH
from hpner.text.splitting.sentence_ends import CLOSING_SIGNS
from hpner.text.splitting.splitter import CLITIC, Splitter

_CLOSING = regex.compile(rf"[.,;:!?%…\p{{Pe}}]+|''|(?i:n['’]t)|['’]{CLITIC}")
_OPENING = regex.compile(r"[\p{Ps}$£¿¡#@]|``|(?i:[cdjlmnst]|qu)['’]")
_QUOTE_PAIRS = {'"': '"', "“": "”", "„": "“", "«": "»", "»": "«", "‘": "’"}
_FINISHED = regex.compile(rf"(?r)\p{{Sentence_Terminal}}[{CLOSING_SIGNS}]*$")


def typed(sentences: Sequence[Sentence], convention: Splitter) -> list[Sentence]:
    """Turn sentences that were split by `convention` into raw text, with the same mentions.

    A document's sentences run together, except after one that has no full stop. A sentence that
    comes with its text keeps it.
    """
    result = []
    gap = "\n\n"
    for sentence in sentences:
        source = sentence.source or _spelt_out(sentence.tokens, convention)
        if not sentence.is_raw:
            source = replace(source, before=gap)
        result.append(replace(sentence, source=source))
        gap = " " if _FINISHED.match(source.text) else "\n\n"
    return result


def _spelt_out(tokens: Sequence[str], convention: Splitter) -> Source:
    offsets = []
    text = ""
    for token, has_space in zip(tokens, _spaces(tokens, convention), strict=True):
        text += " " if has_space else ""
        offsets.append((len(text), len(text) + len(token)))
        text += token
    return Source(text, tuple(offsets))


def _spaces(tokens: Sequence[str], convention: Splitter) -> Iterator[bool]:
    """Say of each token whether a space comes before it."""
    ideographs = [token for token in tokens if AN_IDEOGRAPH.match(token)]
    if convention.characters != "none" and 4 * len(ideographs) > len(tokens):
        for before, token in zip(["", *tokens], tokens, strict=False):
            yield len(before) > 1 and len(token) > 1
        return
    touches_next = True
    awaited_quote = None
    for index, token in enumerate(tokens):
        if token.isalnum():
            opens = closes = False
        elif token == awaited_quote or (token in _QUOTE_PAIRS and 0 < index == len(tokens) - 1):
            opens, closes = False, True
            awaited_quote = None
        elif token in _QUOTE_PAIRS:
            opens, closes = True, False
            awaited_quote = _QUOTE_PAIRS[token]
        elif _was_inside_a_word(tokens, index, convention):
            opens = closes = True
        else:
            is_possessive = token == "'" and tokens[index - 1].endswith("s")
            opens = bool(_OPENING.fullmatch(token))
            closes = is_possessive or bool(_CLOSING.fullmatch(token))
        yield not (touches_next or closes)
        touches_next = opens


def _was_inside_a_word(tokens: Sequence[str], index: int, convention: Splitter) -> bool:
    """Say whether a sign stands alone only because the corpus splits words or numbers at it."""
    if not 0 < index < len(tokens) - 1:
        return False
    before, sign, after = tokens[index - 1 : index + 2]
    if before[-1].isdigit() and after[0].isdigit():
        return sign in ("-", "/", ".", ":") and sign not in convention.in_numbers
    is_between_words = before[-1].isalnum() and after[0].isalnum()
    if sign == "'":
        return is_between_words and after == "s"
    return is_between_words and sign in ("-", "/") and sign not in convention.in_words
