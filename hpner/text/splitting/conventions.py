"""Working out from a corpus's tokens how it was split."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from hpner.text.sentences import Sentence
from hpner.text.splitting.lines import IDEOGRAPH
from hpner.text.splitting.sentence_ends import USUAL_ABBREVIATIONS
from hpner.text.splitting.splitter import NUMBER_SIGNS, WORD_SIGNS, Apostrophes, Isolated, Splitter

# Labelled raw text has no tokens of its own. These are fine enough for a mention to end anywhere.
FOR_RAW_TEXT = Splitter(in_words="'.&_+", straight_quotes=False)

_ENOUGH = 3  # cases, to show a habit
# A dash between spaces looks like a hyphen that was split off, so joining needs no majority.
_JOINED_SHARE = 0.15
_MOST_CHARACTERS = 2_000_000
_LONGEST_ABBREVIATION = 6


def convention_of(sentences: Sequence[Sentence]) -> Splitter:
    """Find the splitter that best gives these tokens, or else the usual one. It reads no label."""
    tokenized = [sentence for sentence in sentences if not sentence.is_raw]
    if 2 * len(tokenized) < len(sentences):
        return FOR_RAW_TEXT
    distinct = dict.fromkeys(" ".join(sentence.tokens) for sentence in tokenized)
    text = "\n".join(distinct)[:_MOST_CHARACTERS]
    usual = Splitter()
    learnt = Splitter(
        in_words=_joining(text, WORD_SIGNS, r"\p{L}", usual.in_words),
        in_numbers=_joining(text, NUMBER_SIGNS, r"\d", usual.in_numbers),
        apostrophes=_apostrophes(text),
        abbreviations=_abbreviations(text),
        ordinals=_count(r"\.(?<= \d\d?\.) ", text) > _count(r"\.(?<= \d\d? \.)", text) + _ENOUGH,
        handles=_count(r"[@#](?<!\S.)\p{L}", text) > _count(r"[@#] \p{L}", text) + _ENOUGH,
        characters=_isolated(text),
        straight_quotes=_count("[’“”„]", text) < _ENOUGH,
    )
    if learnt.apostrophes == "clitics" and "'" not in learnt.in_words:
        # The apostrophes that stand alone are quotation marks, and O'Brien is one word.
        signs = "".join(sign for sign in WORD_SIGNS if sign in f"{learnt.in_words}'")
        return replace(learnt, in_words=signs)
    return learnt


def _count(pattern: str, text: str) -> int:
    return len(regex.findall(pattern, text))


def _joining(text: str, signs: str, side: str, usual: str) -> str:
    """Give the signs that stay inside a token when they have a `side` on each hand."""
    joining = ""
    for sign in signs:
        form = "['’]" if sign == "'" else regex.escape(sign)
        inside = _count(rf"{form}(?<={side}.)(?={side})", text)
        apart = _count(rf"{form}(?<={side} .)(?= {side})", text)
        is_shown = inside + apart >= _ENOUGH
        joins = inside > _JOINED_SHARE * apart if is_shown else sign in usual
        if joins:
            joining += sign
    return joining


def _apostrophes(text: str) -> Apostrophes:
    article = r"(?<!\S)(?i:[dl])"
    if _count(rf"['’](?<={article}.) \p{{L}}", text) > _count(rf"['’](?<={article}.)\p{{L}}", text):
        return "elisions"
    possessives_apart = _count(r"['’](?<= .)s(?!\S)", text)
    other_possessives = _count(r"['’](?:(?<=\p{L}.)|(?<= .) )s(?!\S)", text)
    return "clitics" if possessives_apart >= other_possessives else "plain"


def _abbreviations(text: str) -> tuple[str, ...]:
    """Give the short words that mostly have a full stop, and have it in several sentences."""
    words = Counter(word for line in text.split("\n") for word in set(line.split()[:-1]))
    dotted = {word[:-1]: count for word, count in words.items() if word.endswith(".")}
    short = [word for word in dotted if word.isalpha() and 1 < len(word) <= _LONGEST_ABBREVIATION]
    found = {word for word in short if dotted[word] >= _ENOUGH and dotted[word] > words[word]}
    return tuple(sorted(found - USUAL_ABBREVIATIONS))


def _isolated(text: str) -> Isolated:
    lone = _count(rf"{IDEOGRAPH}(?<!\S.)(?!\S)", text)
    ideographs = _count(IDEOGRAPH, text)
    if 10 * ideographs < len(text):  # a few quoted words show nothing
        return "ideographs"
    if 10 * lone < 9 * ideographs:
        return "none"
    whole = _count(r"[0-9A-Za-z]{2}", text)
    return "ideographs" if whole > _count(r"[0-9A-Za-z] [0-9A-Za-z]", text) else "all"
