import io
import json
from pathlib import Path

import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from hpner.corpus.files import read_file
from hpner.corpus.reading.source_file import MOST_BYTES, MOST_TOKENS, MOST_TYPES
from hpner.corpus.writers import as_columns
from hpner.system.errors import InputError
from hpner.text.records import as_line
from hpner.text.schemes import Tag, mentions_from_tags
from hpner.text.sentences import Sentence

CASES = Path(__file__).parent / "formats/cases"
ODD = [
    "#",
    '"',
    '","',
    "O",
    "word",
    "tag",
    "-DOCSTART-",
    "1",
    "a,O",
    "a|O",
    '{"a":',
    "\ufeff",
    " a",
]
PLAIN_TOKENS = st.text("abÉ1.😀'-", min_size=1, max_size=4)
ANY_TOKENS = st.sampled_from(ODD) | st.text(min_size=1, max_size=4)
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1, 4, -1, 2.5, "", "Oslo b", "O", "labels", "accept"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["start", "a"]), inner)
    ),
    max_leaves=4,
)


@st.composite
def corpora(draw, tokens):
    tags = st.builds(Tag, st.sampled_from("OBI"), st.sampled_from(["ORG", "org", "a-b", "A b"]))
    blocks = draw(
        st.lists(st.lists(st.tuples(tokens, tags), min_size=1, max_size=5), min_size=1, max_size=4)
    )
    size = draw(st.sampled_from([None, 1, 2]))
    return [
        Sentence(words, mentions_from_tags(its_tags), size and number // size)
        for number, (words, its_tags) in enumerate(zip(*block, strict=True) for block in blocks)
    ]


def content(sentences):
    return [(s.tokens, s.mentions, s.document) for s in sentences]


def read_back(factory, content, name="any"):
    path = factory.getbasetemp() / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_file(path)


def assert_read_or_refused(factory, data, name):
    try:
        sentences = read_back(factory, data, name)
    except InputError as error:
        assert name in str(error)
    else:
        assert content(read_back(factory, "\n".join(map(as_line, sentences)))) == content(sentences)


@given(corpora(ANY_TOKENS))
def test_json_lines_give_any_corpus_back(tmp_path_factory, corpus):
    assert content(read_back(tmp_path_factory, "\n".join(map(as_line, corpus)))) == content(corpus)


@given(corpora(PLAIN_TOKENS))
def test_columns_give_any_corpus_of_plain_tokens_back(tmp_path_factory, corpus):
    assert content(read_back(tmp_path_factory, as_columns(Path("a"), corpus))) == content(corpus)


@given(corpora(ANY_TOKENS))
def test_columns_give_any_other_back_or_refuse_to_write_it(tmp_path_factory, corpus):
    try:
        text = as_columns(Path("a"), corpus)
    except InputError as error:
        assert "--to jsonl" in str(error)
    else:
        assert content(read_back(tmp_path_factory, text)) == content(corpus)


def sound_files():
    table = io.BytesIO()
    parquet.write_table(pyarrow.table({"tokens": [["Oslo"]], "ner_tags": [["B-LOC"]]}), table)
    paths = [*CASES.glob("[!R]*.*"), *CASES.glob("tools/[!e]*.*")]
    files = {path.name: path.read_bytes() for path in sorted(paths)}
    return [
        *files.items(),
        ("a.parquet", table.getvalue()),
        ("b.csv", b'text,label\na b,"[[0, 1, ""X""]]"'),
    ]


@settings(max_examples=400)
@given(st.sampled_from(sound_files()), st.randoms(use_true_random=False))
def test_damaged_bytes_are_read_or_refused_in_our_own_words(tmp_path_factory, file, random):
    name, data = file[0], bytearray(file[1])
    for _ in range(random.randint(1, 3)):
        place = random.randint(0, len(data))
        junk = bytes(random.choices(b'\0\xff\n\r\t ",[]{}:-9', k=random.randint(0, 2)))
        data[place : place + random.choice([0, 1, 5, 10_000])] = junk
    assert_read_or_refused(tmp_path_factory, bytes(data), name)


def places(value):
    for key in (
        value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    ):
        yield value, key
        yield from places(value[key])


@settings(max_examples=400)
@given(
    st.sampled_from([p for p in sorted(CASES.glob("*.json*")) if p.stem != "expected"]),
    JSON,
    st.data(),
)
def test_any_value_anywhere_in_a_record_is_read_or_refused(tmp_path_factory, path, value, data):
    record = json.loads(path.read_text().split("\n")[0])
    holder, key = data.draw(st.sampled_from(list(places(record))))
    holder[key] = value
    assert_read_or_refused(tmp_path_factory, json.dumps(record), "a.jsonl")


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("id,word,tag\n0,a,O\n" + "1,a,O\n" * (MOST_TOKENS + 1), "over 10,000 tokens"),
        (json.dumps({"tokens": ["a"] * (MOST_TOKENS + 1), "spans": []}), "over 10,000 tokens"),
        (json.dumps({"text": "(" * 100_000, "spans": []}), "over 10,000 characters"),
        ("".join(f"a B-T{n}\n" for n in range(MOST_TYPES + 1)), "over 1,000 types"),
        ("[" * 100_000 + '{"a": 1}', "nests too deep"),
    ],
    ids=["columns", "tokens", "one word", "types", "nesting"],
)
def test_input_past_a_limit_is_refused(write, text, limit):
    with pytest.raises(InputError, match=limit):
        read_file(write(text, "a.json" if text[0] in "[{" else "a"))


def test_labelled_raw_text_needs_no_full_stop(write):
    record = {"text": "a " * (MOST_TOKENS + 1), "spans": [[0, 1, "X"]]}
    [sentence] = read_file(write(json.dumps(record), "a.json"))
    assert len(sentence.tokens) == MOST_TOKENS + 1 and len(sentence.mentions) == 1


def test_a_file_too_large_is_refused_unread(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 500 MB"):
        read_file(tmp_path / "large")
