from hypothesis import given
from hypothesis import strategies as st

from hpner.corpus.reading.labelled_text import sentences_with
from hpner.text.sentences import Span
from tests.corpus.exports import (
    MENTIONS,
    TEXT,
    TRIPLES,
    lines,
)


def test_overlaps_keep_what_the_option_says(read):
    content = lines({"text": TEXT, "label": [[0, 4, "FIRST"], *TRIPLES, [5, 10, "LAST"]]})
    longest, said = read(content, overlaps="longest")
    assert longest == MENTIONS and "overlapping mentions, left out: 2" in said
    assert read(content, overlaps="shortest")[0] == [
        ("Ilse", "FIRST"),
        ("Varga", "LAST"),
        MENTIONS[1],
    ]


@given(st.text("Ab.! \n-😀\u0301", max_size=40), st.sets(st.integers(0, 40)))
def test_any_spans_come_back_as_whole_tokens_and_no_text_is_lost(text, places):
    edges = sorted(place for place in places if place <= len(text))
    pairs = zip(edges[::2], edges[1::2], strict=False)
    spans = [Span(a, b, "X", 1).trimmed(text) for a, b in pairs if text[a:b].strip()]
    sentences = sentences_with(text, spans, None)
    found = [
        s.source.text[s.source.offsets[m.first][0] : s.source.offsets[m.last][1]]
        for s in sentences
        for m in s.mentions
    ]
    assert found == [text[span.start : span.end] for span in spans]
    assert "".join(token for s in sentences for token in s.tokens) == "".join(text.split())
