"""Sentences whose mentions nest and cross, with invented strings, and the same as plain sets."""

from hypothesis import strategies as st

from hpner.text.sentences import Invented, Mention, Sentence

TYPES = ("X", "YY")
_TOKENS = tuple("abcde")
_types = st.sampled_from(TYPES)
_scores = st.sampled_from([0.25, 0.5, 0.75, 1.0])
_places = st.integers(0, len(_TOKENS) - 1)
_spans = st.builds(lambda a, b, type_: (min(a, b), max(a, b), type_), _places, _places, _types)
_strings = st.tuples(st.sampled_from(["Zed", "zed", ""]), _types)


@st.composite
def _sentence(draw, most_invented):
    spans = sorted(draw(st.sets(_spans, max_size=6)))
    strings = sorted(draw(st.sets(_strings, max_size=most_invented)))
    mentions = tuple(Mention(*span, draw(_scores)) for span in spans)
    return Sentence(_TOKENS, mentions, invented=tuple(Invented(*s, draw(_scores)) for s in strings))


def tangled(most_invented=2):
    return st.lists(_sentence(most_invented), min_size=3, max_size=3)


def as_set(sentences, least_score=0):
    """Each mention as (sentence, (first, last), type), and each string in place of the pair."""
    found = set()
    for index, sentence in enumerate(sentences):
        scored = [((m.first, m.last), m.type, m.score) for m in sentence.mentions]
        for place, type_, score in (*scored, *sentence.invented):
            if score >= least_score:
                found.add((index, place, type_))
    return found


def keys(table):
    """A table's rows in the form of `as_set`."""
    columns = table.sentence, table.first, table.last, table.type, table.strings
    return [
        (index, string if last < first else (first, last), type_)
        for index, first, last, type_, string in zip(*(c.tolist() for c in columns), strict=True)
    ]
