import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.models import catalog
from hpner.models.names.index import NameIndex
from hpner.system import locations
from hpner.text.sentences import Sentence
from tests.cli.runner import run
from tests.examples import named_spans
from tests.ui.driver import html_of, opened

CLEAN = 'name,type\nOslo,LOC\n"Berg, Anna",PER\nÅsa,PER\nNA,ORG\n'
CORPUS = "".join(
    f"-DOCSTART- O\n\nWe O\nleft O\nOslo B-LOC\non O\nday{n} O\n\nSo O\nends O\ntrip{n} O\n\n"
    for n in range(60)
)


@pytest.fixture
def made(write, tmp_path):
    def made(content, *options):
        out = tmp_path / "names"
        result = run("dictionary", write(content, "n.csv"), "--out", out, "--overwrite", *options)
        assert result.status == 0, result.err
        return hpner.load(out)

    return made


def found(tagger, text):
    return named_spans(tagger.tag([text])[0])


def test_the_longest_name_wins_wherever_it_starts(made):
    tagger = made("name,type\nNew York,LOC\nYork Times Company,ORG\nNew,MISC\nNew York City,LOC\n")
    assert found(tagger, "New York Times Company of New York City, in New York") == [
        ("New", "MISC"),
        ("York Times Company", "ORG"),
        ("New York City", "LOC"),
        ("New York", "LOC"),
    ]


@pytest.mark.parametrize(
    ("name", "splittings"),
    [
        ("Coca-Cola", ["Coca-Cola", "Coca - Cola", "Coca – Cola"]),
        ("McDonald's Corp.", ["McDonald 's Corp.", "McDonald ’ s Corp .", "McDonald's Corp."]),
        ("Don't Look", ["Do n't Look", "Don ' t Look"]),
        ("AT & T (U.S.)", ["AT&T ( U.S . )", "AT & T -LRB- U . S . -RRB-"]),
        ("Berg &amp; Co", ["Berg & Co", "Berg &amp; Co"]),
        ("IL2", ["IL 2", "IL2"]),
        ("Zoe\u0308\u00a0Berg", ["Zoë Berg"]),
        ("北京大学", ["北 京 大 学", "北京 大学"]),
        ("IBM 中国", ["I B M 中 国", "IBM 中国"]),
        ("서울 대학교", ["서 울 대 학 교", "서울 대학교"]),
    ],
)
def test_a_name_is_found_however_the_text_was_split(made, name, splittings):
    tagger = made(f"name,type\n{name},X\n")
    for tokens in splittings:
        assert found(tagger, ["“", *tokens.split(), "”"]) == [(tokens, "X")]
    assert [type_ for _, type_ in found(tagger, f"We saw {name} there.")] == ["X"]


def test_a_name_is_never_part_of_a_token_nor_two_words_run_together(made):
    tagger = made("name,type\nIran,LOC\nNew Ark,LOC\n1 2,X\n", "--ignore-case")
    assert found(tagger, "I ran to Newark with 12 Iranians") == []
    assert found(tagger, "IRAN and new ark") == [("IRAN", "LOC"), ("new ark", "LOC")]


def test_case_counts_by_default(made):
    assert found(made("name,type\nUS,LOC\n"), "Tell us of the US") == [("US", "LOC")]


_WORDS = st.lists(st.sampled_from(["ab", "abab", "ba", "cd"]), min_size=1, max_size=3)


@given(st.lists(_WORDS, min_size=1, max_size=8), st.lists(_WORDS, min_size=1, max_size=5))
def test_it_finds_what_trying_every_span_does(names, parts):
    tokens = [word for part in parts for word in part]
    spans = [(a, b) for a in range(len(tokens)) for b in range(a, len(tokens))]
    expected = []
    for first, last in sorted(spans, key=lambda span: -len("".join(tokens[span[0] : span[1] + 1]))):
        if tokens[first : last + 1] in names and all(b < first or last < a for a, b in expected):
            expected.append((first, last))
    index = NameIndex.of({" ".join(name): "X" for name in names}, ignore_case=False)
    table = index.mentions([Sentence(tuple(tokens))])
    assert list(zip(table.first, table.last, strict=True)) == sorted(expected)


def test_a_name_under_two_types_is_reported_and_not_tagged_unless_they_are_merged(made, tmp_path):
    content = "name,type\nSan Marino,CITY\nMarino,PER\nMarino,PER\nSan Marino,STATE\n"
    assert found(made(content), "San Marino and Marino") == [("Marino", "PER")]
    said = run("dictionary", tmp_path / "n.csv", "--out", tmp_path / "again").err
    assert "n.csv:5: 1 name listed under several types will not be tagged" in said
    merged = made(content, "--map", "CITY=LOC,STATE=LOC,PER=")
    assert found(merged, "San Marino and Marino") == [("San Marino", "LOC")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "Type\tName\nLOC\tOslo\nPER\tBerg, Anna\nPER\tÅsa\nORG\tNA".encode("utf-16"),
        "sep=;\nNames;;\n\nid;name;type;\n1;Oslo;LOC;\n;;\n2;Berg, Anna;PER\n3;Åsa;PER\n4;NA;ORG",
        '"name", "type"\n Oslo , LOC \n"Berg,  Anna", "PER"\nname,type\nÅsa,PER\nNA,ORG\nNA,ORG',
    ],
)
def test_a_file_as_spreadsheets_save_it_gives_the_same_dictionary(made, content):
    assert made(content).model == made(CLEAN).model


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Oslo,LOC\n", "n.csv:1: no heading"),
        ("", "the file is empty"),
        ("name,type\n", "no name to tag"),
        ("name,type,name\n", "n.csv:1: two columns have one heading"),
        ("name,type\nOslo,LOC\n\nBerg, Anna,PER\n", "n.csv:4: too many columns"),
        ("name,type\nOslo\n", "n.csv:2: 'Oslo' has no type"),
        ("name,type\n,LOC\n", "n.csv:2: this row has no name"),
        ('name,type\n"Oslo,LOC\nBerg,PER\n', "n.csv:2: this row cannot be read"),
        ('name,type\n"Oslo,LOC\nBerg",PER\n', "n.csv:2: a cell runs over several lines"),
        ("name,type\n" + "a" * 1001 + ",LOC\n", "n.csv:2: a name has at most 1,000"),
        ("type,name\n" + "".join(f"n{n},X\n" for n in range(1001)), "headings swapped"),
        (CLEAN.encode("cp1252"), "n.csv:4: not valid UTF-8"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unclear_file_is_refused_with_its_line(write, tmp_path, content, message):
    assert message in run("dictionary", write(content, "n.csv"), "--out", tmp_path / "out").err
    assert not (tmp_path / "out").exists()


def test_types_that_differ_only_in_case_are_pointed_out(write, tmp_path):
    file = write(CLEAN + "Bergen,loc\n", "n.csv")
    assert "kept apart: LOC and loc" in run("dictionary", file, "--out", tmp_path / "out").err


def test_it_refuses_every_setting(made, write, tmp_path):
    made(CLEAN)
    causes = {"--threshold=0.5": "no scores", "--o-bias=1": "O bias", "--cost=LOC=2": "dictionary"}
    for option, cause in causes.items():
        assert cause in run("tag", tmp_path / "names", write(CORPUS), option).err


def test_it_is_tuned_and_exported_whole(made, write, tmp_path):
    made(CLEAN)
    tuned = run(
        "tune", tmp_path / "names", write(CORPUS), "--precision", 0.8, "--out", tmp_path / "x"
    )
    assert json.loads(tuned.out)["thresholds"] == {"LOC": 0, "ORG": None, "PER": None}
    (tmp_path / "names/names.json").write_text("{}")
    assert "has changed" in run("tag", tmp_path / "names", write(CORPUS)).err
    assert found(hpner.load(tmp_path / "x"), "Åsa left Oslo.") == [("Oslo", "LOC")]


def test_the_app_shows_it_on_every_page(made, write):
    write(CORPUS, "workspace/corpora/mine/test.conll")
    made(CLEAN).save(locations.home() / "models/places")
    assert not catalog.at_hand().faults
    query = {"corpus": "mine", "model": "places", "type": "LOC", "precision": "80", "o_bias": "2"}
    pages = {p: opened(p, **query) for p in ("trade_off", "compare", "sentences", "export")}
    assert not [error for app in pages.values() for error in app.error]
    assert "places" in html_of(pages["compare"])
    assert "precision 100% and recall 100%" in pages["export"].success[0].value.replace("\\", "")
