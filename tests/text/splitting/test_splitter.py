import textwrap
from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hpner.system.errors import InputError
from hpner.text.splitting import pieces
from hpner.text.splitting.sentence_ends import LONGEST_SENTENCE
from hpner.text.splitting.splitter import Splitter

PROSE = (
    "The board of Kestrel Rail Holdings met Tova Lind and Orrin Vask in New York on Monday to "
    "discuss the offer from Velmtek Steel Works, which Mira Dunholt had made public in San Diego."
)
PIECES = [
    *("Oslo", "Dr.", "U.S.", "won", "it's", "1", ".", "!", '"', "(", ")", "-", "'", "|", "*", "_"),
    *(" ", " ", "\t", "\n", "\r\n", "\n\n", "\x1f", "🙂", "北京", "。", "\u0301", "\u200b", "\xad"),
    *(
        "<b>",
        "<p>",
        "</p>",
        "<a href='x y'>",
        "<",
        ">",
        "[1]",
        "[",
        "](/a)",
        "&amp;",
        "&nbsp;",
        "&x;",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
SPLITTERS = st.sampled_from(
    [Splitter(), Splitter("", "", "plain"), Splitter(apostrophes="elisions", ordinals=True)]
)


def split(text, **convention):
    return [" ".join(sentence.tokens) for _, sentence in Splitter(**convention).split(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Oslo-based Velmtek didn't pay.", ["Oslo-based Velmtek did n't pay ."]),
        ("O’Brien’s “plan” cost $1,200.50.", ["O'Brien 's \" plan \" cost $ 1,200.50 ."]),
        ("Dr. J. Lind of Acme Inc. left. He won.", ["Dr. J. Lind of Acme Inc. left .", "He won ."]),
        ("It sold Acme Inc. The price rose.", ["It sold Acme Inc .", "The price rose ."]),
        ("She left the U.S. He stayed.", ["She left the U.S.", "He stayed ."]),
        ('"Why?" he said. "No." Lind left.', ['" Why ? " he said .', '" No . "', "Lind left ."]),
        ("It rained.The game ended.", ["It rained .", "The game ended ."]),
        ("Oslo/Bergen,Molde", ["Oslo / Bergen , Molde"]),
        ("Ask a@b.org or www.b.org/x.", ["Ask a@b.org or www.b.org/x ."]),
        ("भारत की राजधानी दिल्ली है। वह बड़ी है।", ["भारत की राजधानी दिल्ली है ।", "वह बड़ी है ।"]),
        ("他1990年到北京。她在IBM。", ["他 1990 年 到 北 京 。", "她 在 IBM 。"]),
        ("Sony 株式会社", ["Sony 株 式 会 社"]),
        ("We flew to Beijing (北京) in May.", ["We flew to Beijing ( 北 京 ) in May ."]),
    ],
)
def test_the_usual_convention(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    ("convention", "text", "expected"),
    [
        ({"in_words": "", "in_numbers": ""}, "T-cell (0.5)", "T - cell ( 0 . 5 )"),
        ({"in_words": "/"}, "and/or", "and/or"),
        ({"apostrophes": "plain"}, "auto's", "auto's"),
        ({"apostrophes": "elisions"}, "l'Europe", "l' Europe"),
        ({"ordinals": True}, "Am 3. Mai kam er", "Am 3. Mai kam er"),
        ({"abbreviations": ("bzw",)}, "Köln bzw. Bonn", "Köln bzw. Bonn"),
        ({"handles": True}, "@anna #oslo", "@anna #oslo"),
        ({"characters": "all"}, "她在IBM工作", "她 在 I B M 工 作"),
        ({"characters": "none"}, "她 在 北京 工作", "她 在 北京 工作"),
        ({"straight_quotes": False}, "„Ja“", "„ Ja “"),
    ],
)
def test_another_convention(convention, text, expected):
    assert split(text, **convention) == [expected] != split(text)


def test_a_model_of_chinese_words_refuses_text_with_no_spaces():
    with pytest.raises(InputError, match="put spaces between them"):
        split("她在北京大学工作。", characters="none")


@pytest.mark.parametrize(
    "lines",
    [
        ["Tova Lind", "Chief Executive Officer, Velmtek Holdings", "Oslo", "phone 555"],
        ["aspirin", "ibuprofen", "paracetamol"],
        ["Velmtek opens a second steel plant in Texas after a long delay"] * 3,
        ["VELMTEK OPENS A SECOND STEEL PLANT IN TEXAS AFTER A LONG DELAY", "Texas is glad ."],
        ["- Velmtek , which opened a second steel plant in the state of Texas", "- Orvane won ."],
        ["Velmtek opens a second steel plant in Texas after a long delay", PROSE.replace(",", "")],
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lists_headlines_and_signatures_end_sentences_at_line_breaks(lines, line_end):
    found = split(line_end.join(lines))
    assert [each.split()[0] for each in found] == [line.split()[0] for line in lines]


@pytest.mark.parametrize("width", [40, 58, 60, 64, 72, 79, 100, 120])
@pytest.mark.parametrize("indent", ["", "  ", "> "])
def test_wrapping_changes_no_sentence(width, indent):
    wrapped = textwrap.indent(textwrap.fill(f"{PROSE} {PROSE}", width), indent)
    assert split(wrapped) == split(wrapped.replace("\n", "\r\n")) == split(PROSE) * 2


@pytest.mark.parametrize(
    "row",
    [
        "| Tova Lind | Oslo |",
        "Tova Lind\tOslo",
        "Tova Lind      Oslo",
        "<tr><td>Tova Lind</td><TD class=a>Oslo</TD></tr>",
        "Tova Lind<br/>Oslo",
    ],
)
def test_no_name_runs_from_one_cell_into_the_next(row):
    assert split(row) == ["Tova Lind", "Oslo"]


@pytest.mark.parametrize(
    "marked",
    [
        "<B>Tova Lind</B> left <span lang='no'\n hidden>Oslo</span>.",
        "<script>if (a < b) Paris.\n\nRome</script>Tova Lind left Oslo.",
        "<style>p {}</style>Tova Lind <!-- Bonn --> left Oslo.",
        "<script async>Paris</script><div hidden>Tova Lind <button disabled>left Oslo.",
        "<p>\n  Tova\n\tLind      left <a\n href='/'>Oslo</a>.\n</p>",
        "<b>T</b>ova Li<wbr>nd left Oslo.<sup id='a'><a href='#b'>&#91;1&#93;</a></sup>[when?]",
        f"Tova\u200bLind left <img src='data:{'A' * 150_000}'>Oslo.",
        "**Tova Lind** left _Oslo_.",
        "## Tova Lind left `Oslo`.",
        '[Tova Lind](http://a.b/c_(d) "Her page") left [Oslo][map].',
        "Tova Lind[1, 2] left[a] Oslo.[^note][citation needed]",
        "Tova Lind² left† Oslo<sup>3</sup>.*",
        "\ufeffTo\xadva&nbsp;Li\u200dnd\u200e left \u2066Oslo\u2069&#46;",
        "\x1b[1mTova Lind\x1b[0m left Oslo.",
    ],
    ids=lambda marked: ascii(marked[:30]),
)
def test_markup_neither_hides_a_name_nor_enters_it(marked):
    [(start, sentence)] = Splitter().split(marked)
    assert sentence.tokens == ("Tova", "Lind", "left", "Oslo", ".")
    left, right = sentence.source.offsets[3]
    assert marked[start + left : start + right] == "Oslo"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It bought <Kestrel Rail Plc> <KR.L>", "It bought < Kestrel Rail Plc > < KR.L >"),
        ("if a < b and c > d", "if a < b and c > d"),
        ("benzo[a]pyrene, [3H] and Ca²⁺", "benzo [ a ] pyrene , [ 3H ] and Ca² ⁺"),
        ("AT&amp;T and snake_case", "AT&T and snake_case"),
    ],
)
def test_what_only_looks_like_markup_stays(text, expected):
    assert split(text) == [expected]


@pytest.mark.parametrize("gap", [", ", " and "])
def test_an_endless_sentence_is_cut_between_names(gap):
    sentences = [sentence.tokens for _, sentence in Splitter().split(f"Tova K Lind{gap}" * 900)]
    assert max(map(len, sentences)) <= LONGEST_SENTENCE
    assert sum(" ".join(tokens).count("Tova K Lind") for tokens in sentences) == 900


def test_an_endless_word_is_cut_and_nothing_of_it_is_lost():
    tokens = " ".join(split("a" * 250_000)).split()
    assert max(map(len, tokens)) == 100 and sum(map(len, tokens)) == 250_000


@given(TEXTS, SPLITTERS)
def test_sentences_hold_all_the_text_and_tokens_lie_in_order(text, convention):
    found = list(convention.split(text))
    reached = 0
    for start, sentence in found:
        source = sentence.source
        assert text[start : start + len(source.text)] == source.text
        for token, (left, right) in zip(sentence.tokens, source.offsets, strict=True):
            assert token.strip() and reached <= start + left and left < right <= len(source.text)
            reached = start + right
    whole = "".join(sentence.source.text for _, sentence in found)
    assert not found or "".join(whole.split()) == "".join(text.split())


@given(TEXTS, st.integers(1, 30))
def test_a_text_splits_alike_wherever_its_parts_end(text, size):
    parts = [text[at : at + size] for at in range(0, len(text), size)]
    with patch.object(pieces, "_CHARACTERS_AT_ONCE", 40):
        assert list(Splitter().split_parts(parts)) == list(Splitter().split(text))


def test_a_long_text_is_cut_between_its_sentences(monkeypatch):
    text = f"{textwrap.fill(PROSE)} " * 40
    expected = list(Splitter().split(text))
    monkeypatch.setattr(pieces, "_CHARACTERS_AT_ONCE", 1000)
    assert list(Splitter().split(text)) == expected


@pytest.mark.parametrize("hidden", ["<script>{}</script>", "<!-- {} -->", "<img alt='{}'>"])
@pytest.mark.parametrize("before", [60, 90, 110])
def test_a_long_text_is_never_cut_inside_markup(hidden, before, monkeypatch):
    monkeypatch.setattr(pieces, "_CHARACTERS_AT_ONCE", 1000)
    text = "It rained.\n" * before + hidden.format("Paris won.\n\n" * 60) + "It rained."
    assert split(text) == ["It rained ."] * (before + 1)


@pytest.mark.parametrize(
    "hidden", ["<script>{}</script>", "<STYLE a=b>{}</style >", "<img a='{}'>"]
)
@pytest.mark.parametrize("copies", [70, 500])
def test_markup_that_is_longer_than_a_piece_is_hidden(hidden, copies, monkeypatch):
    monkeypatch.setattr(pieces, "_CHARACTERS_AT_ONCE", 1000)
    text = "It rained.\n" + hidden.format("Paris won.\n\n" * copies) + "\nOslo lost.\n" * 99
    assert split(text) == ["It rained .", *["Oslo lost ."] * 99]
    whole = list(Splitter().split(text))
    assert text[whole[-1][0] :].startswith("Oslo lost.")
    for size in (1, 7, 1500):
        parts = [text[at : at + size] for at in range(0, len(text), size)]
        assert list(Splitter().split_parts(parts)) == whole


def test_a_script_that_never_ends_hides_no_text(monkeypatch):
    monkeypatch.setattr(pieces, "_CHARACTERS_AT_ONCE", 1000)
    text = "<script>\n" + "Paris won.\n\n" * 500
    assert [" ".join(s.tokens) for _, s in Splitter().split_parts(text)] == ["Paris won ."] * 500


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Du Pont <DD> and Ford <HR> rose.", ["Du Pont < DD > and Ford < HR > rose ."]),
        ("It bought USAir Inc. <U>.", ["It bought USAir Inc. < U > ."]),
        ("<P>Tova Lind <HR> Oslo</P>", ["Tova Lind", "Oslo"]),
        ("Tova Lind <BR>\nOslo<HR>Bergen\n<HR>\nRome", ["Tova Lind", "Oslo", "Bergen", "Rome"]),
    ],
)
def test_a_ticker_is_text_unless_the_text_is_html(text, expected):
    assert split(text) == expected


def test_a_wrapped_item_and_a_line_with_a_long_link_go_on():
    item = "- On Monday the board of the company in Bergen met its president Tova\n  Lind\n- Next"
    assert [each[-9:] for each in split(item)] == ["Tova Lind", "- Next"]
    link = f"[Lind](https://a.b/{'c' * 80}) in\nOslo."
    assert (
        len(split(f"On Monday the board of the company in Bergen met its president Tova\n{link}"))
        == 1
    )


def test_a_stored_splitter_cannot_bring_a_pattern_of_its_own():
    with pytest.raises(ValueError, match="cannot join"):
        replace(Splitter(), in_words="(a+)+")
