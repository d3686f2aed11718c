"""Which full stops end a sentence, and which belong to an abbreviation."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import regex

Places = list[tuple[int, int]]  # each token's start and exclusive end

LONGEST_SENTENCE = 500
CLOSING_SIGNS = r"""'"\p{Pe}\p{Pi}\p{Pf}"""  # quotation marks and brackets that may follow a stop
_TITLES = frozenset({
    "Mr", "Mrs", "Ms", "Messrs", "Dr", "Prof", "Rev", "Hon", "Gov", "Sen", "Rep", "Gen", "Col",
    "Lt", "Maj", "Capt", "Sgt", "Adm", "Mt", "Ft", "vs", "cf",
})  # fmt: skip
USUAL_ABBREVIATIONS = _TITLES | {
    "Inc", "Corp", "Co", "Cos", "Ltd", "Bros", "Jr", "Sr", "St", "Ave", "Blvd", "Dept", "Univ",
    "Fig", "Figs", "Vol", "al", "etc", "approx", "Jan", "Feb", "Aug", "Sep", "Sept", "Oct", "Nov",
    "Dec", "Ala", "Ariz", "Calif", "Colo", "Conn", "Fla", "Mich", "Minn", "Okla", "Tenn",
}  # fmt: skip
# After an abbreviation, one of these shows that its full stop also ended the sentence.
_OPENING_WORDS = frozenset({
    "The", "This", "That", "These", "Those", "There", "It", "Its", "He", "She", "They", "We", "His",
    "Her", "Their", "But", "However", "In", "On", "At", "For", "If", "When", "While", "After",
})  # fmt: skip
_STOP = regex.compile(r"[\p{Sentence_Terminal}…；]")
_WIDE_STOPS = "。！？；｡"
_CLOSING = regex.compile(rf"[{CLOSING_SIGNS}\p{{Sentence_Terminal}}]")
_WIDE_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Sentence_Terminal}]")
_INITIAL = regex.compile(r"(?:\p{Lu}-)?\p{L}")
_DOTTED = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}{1,2}")  # U.S and Ph.D
_ORDINAL = regex.compile(r"\d{1,2}|[IVX]{2,5}")
_CAPITALIZED = regex.compile(r"\p{Lu}\p{Ll}")


class StopHabits(NamedTuple):
    """A corpus's habits with full stops. If they `stay_attached`, `Dr.` is one token."""

    abbreviations: Container[str]
    ordinals: bool
    stay_attached: bool


def sentences_in(text: str, places: Places, habits: StopHabits) -> Iterator[Places]:
    """Group the tokens of a paragraph, a line or a cell into sentences."""
    sentence: Places = []
    next_token = 0
    for stop in _stops(text, places):
        if stop < next_token:
            continue
        sentence += places[next_token:stop]
        next_token = _past_closing_signs(text, places, stop)
        following = text[slice(*places[next_token])] if next_token < len(places) else ""
        word = _word_before(text, sentence, places[stop])
        goes_on = bool(following) and _goes_on(word, following, len(sentence) == 1, habits)
        has_two_stops = text.startswith("..", places[stop][0]) and word in USUAL_ABBREVIATIONS
        belongs_to_word = goes_on or has_two_stops or _DOTTED.fullmatch(word)
        if belongs_to_word and habits.stay_attached:
            sentence[-1] = (sentence[-1][0], places[stop][1])
        else:
            sentence.append(places[stop])
        sentence += places[stop + 1 : next_token]
        if (has_two_stops or not goes_on) and _starts_a_sentence(text, places, stop, next_token):
            yield from _bounded(text, sentence)
            sentence = []
    yield from _bounded(text, sentence + places[next_token:])


def _stops(text: str, places: Places) -> list[int]:
    """Find the tokens that may end a sentence."""
    if not places:
        return []
    starts = {stop.start() for stop in _STOP.finditer(text, places[0][0], places[-1][1])}
    return [index for index, (start, _) in enumerate(places) if start in starts]


def _word_before(text: str, sentence: Places, stop: tuple[int, int]) -> str:
    """Give the word that a lone full stop touches, or "" if there is none."""
    if sentence and sentence[-1][1] == stop[0] and text[slice(*stop)] == ".":
        return text[slice(*sentence[-1])]
    return ""


def _goes_on(word: str, following: str, is_first: bool, habits: StopHabits) -> bool:
    """Say whether the full stop after `word` only marks an abbreviation or a number."""
    is_number = bool(_ORDINAL.fullmatch(word))
    usual_spelling = word.capitalize() if word.isupper() else word
    if usual_spelling in _TITLES or (is_number and is_first):
        return True
    if following in _OPENING_WORDS:
        return False
    is_known = usual_spelling in USUAL_ABBREVIATIONS or word in habits.abbreviations
    is_initials = bool(_INITIAL.fullmatch(word) or _DOTTED.fullmatch(word))
    return is_known or is_initials or (is_number and habits.ordinals)


def _past_closing_signs(text: str, places: Places, stop: int) -> int:
    """Give the first token after a stop and the quotation marks and brackets that touch it."""
    closing = _WIDE_CLOSING if text[places[stop][0]] in _WIDE_STOPS else _CLOSING
    index = stop + 1
    while index < len(places):
        start = places[index][0]
        if start != places[index - 1][1] or not closing.match(text, start):
            break
        index += 1
    return index


def _starts_a_sentence(text: str, places: Places, stop: int, following: int) -> bool:
    if following == len(places) or text[places[stop][0]] in _WIDE_STOPS:
        return True
    start = places[following][0]
    if start == places[following - 1][1]:  # no space, as in 3.5
        return bool(_CAPITALIZED.match(text, start))
    return not text[start].islower()


def _bounded(text: str, sentence: Places) -> Iterator[Places]:
    """Cut a sentence that is too long, where a name is least likely to be."""

    def safety(index: int) -> tuple[bool, bool, int]:
        before, after = text[sentence[index - 1][0]], text[sentence[index][0]]
        return before in ",;，、", before.islower() or after.islower(), index

    first = 0
    while len(sentence) - first > LONGEST_SENTENCE:
        cut = max(range(first + LONGEST_SENTENCE // 2, first + LONGEST_SENTENCE), key=safety)
        yield sentence[first:cut]
        first = cut
    if first < len(sentence):
        yield sentence[first:]
