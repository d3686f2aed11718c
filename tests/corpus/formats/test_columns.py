import pytest
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.corpus.files import read_file
from hpner.corpus.writers import as_columns
from hpner.system.errors import InputError
from hpner.text.sentences import Mention

WORDS = ["Ilse", "Varga", "Tomas", "joined", "Kestrel", "Rail", "Group"]
MENTIONS = (Mention(0, 1, "PER"), Mention(2, 2, "PER"), Mention(4, 6, "ORG"))
SCHEMES = {
    "IOB1": "I-PER I-PER B-PER O I-ORG I-ORG I-ORG",
    "IOB2": "B-PER I-PER B-PER O B-ORG I-ORG I-ORG",
    "IOE1": "I-PER E-PER I-PER O I-ORG I-ORG I-ORG",
    "IOE2": "I-PER E-PER E-PER O I-ORG I-ORG E-ORG",
    "BIOES": "B-PER E-PER S-PER O B-ORG I-ORG E-ORG",
    "BILOU": "B-PER L-PER U-PER O B-ORG I-ORG L-ORG",
    "BMEWO": "B-PER E-PER W-PER O B-ORG M-ORG E-ORG",
    "underscores": "B_PER I_PER B_PER O B_ORG I_ORG I_ORG",
    "suffixes": "PER-B PER-I PER-B O ORG-B ORG-I ORG-I",
}
ROWS = list(zip(WORDS, SCHEMES["IOB2"].split(), strict=True))
CLEAN = "".join(f"{word} {tag}\n" for word, tag in ROWS)
LAYOUTS = {
    "tabs": CLEAN.replace(" ", "\t"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "byte order mark": "\ufeff" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "padding": "\n \n" + CLEAN.replace(" ", "   ").replace("\n", " \n") + "\t\n\n",
    "heading": "token tag\n" + CLEAN,
    "comment": "# sent_id = 1\n" + CLEAN,
    "more columns": CLEAN.replace(" ", " NNP I-NP "),
    "confidences": CLEAN.replace("\n", " 0.5\n"),
    "numbered": "".join(f"{n + 1}\t{word}\t{tag}\t-\n" for n, (word, tag) in enumerate(ROWS)),
    "all quoted": "".join(f'"{word}"\t"{tag}"\n' for word, tag in ROWS),
}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_gives_the_same_mentions(write, scheme):
    rows = zip(WORDS, SCHEMES[scheme].split(), strict=True)
    [sentence] = read_file(write("\n".join(map(" ".join, rows))))
    assert sentence.mentions == MENTIONS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_as_people_save_it_reads_as_a_clean_one(write, layout):
    [sentence] = read_file(write(LAYOUTS[layout]))
    assert (sentence.tokens, sentence.mentions) == (tuple(WORDS), MENTIONS)


@pytest.mark.parametrize("token", ["#", '"', '""', "New\u00a0York", "a\u2028b", "NA", "O", "=1+1"])
def test_an_odd_token_is_kept_as_typed(write, token):
    [sentence] = read_file(write(f"{token}\tO\nOslo\tB-LOC\n"))
    assert sentence.tokens == (token, "Oslo")


def test_document_marks_are_not_sentences(write):
    text = "-DOCSTART- -X- O\n\na O\n\nb O\n-DOCSTART- O\nc B-ORG\n"
    found = [(s.tokens, s.document, s.line) for s in read_file(write(text))]
    assert found == [(("a",), 0, 3), (("b",), 0, 5), (("c",), 1, 7)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb\nc B-ORG\n", r":2: missing tag column"),
        ("a O\nb c O\nd B-ORG\n", r":2: too many columns"),
        ("a O\nb X-ORG\nc B-ORG\n", r":2: 'X-ORG' is not a tag"),
        ("a 0\nb 3\n", r":1: the tag 0 is an integer"),
        ("O a x\nB-ORG bb x\nO cc x\nO dd x\n", r":1: the tags come first"),
        ("a O\ncafé O\n".encode("latin-1"), r":2: not valid UTF-8.*--encoding"),
        (" \n\n", r": the file is empty"),
    ],
)
def test_a_malformed_file_is_refused_by_line_and_cause(write, content, message):
    with pytest.raises(InputError, match=r"corpus\.conll" + message):
        read_file(write(content))


def test_a_named_encoding_is_used(write):
    assert hpner.read(write("café O\n".encode("latin-1")), "latin-1")[0].tokens == ("café",)


def test_writing_then_reading_gives_the_corpus_back(write, sample_dev):
    again = read_file(write(as_columns("dev", sample_dev)))
    assert [(s.tokens, s.mentions, s.document) for s in again] == [
        (s.tokens, s.mentions, s.document) for s in sample_dev
    ]


@given(st.lists(st.sampled_from([*'ab1 \t\n\n#"{[', "O", "B-X", "I-", "-DOCSTART-"])).map("".join))
def test_any_text_is_read_or_refused_in_our_own_words(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.conll"
    path.write_text(text)
    try:
        assert all(sentence.tokens and all(sentence.tokens) for sentence in read_file(path))
    except InputError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize(
    ("row", "role", "pos", "chunk"),
    [
        ("Oslo B-LOC", "predictions", None, None),
        ("Oslo Noun B-LOC", "predictions", "Noun", None),
        ("Oslo oslo NNP I-NP B-LOC", "predictions", "NNP", "I-NP"),
        ("Oslo 0 4 B-LOC", "predictions", None, None),
        ("Oslo NNP B-LOC B-ORG 0.5", "predictions", "NNP", None),
        (
            "Oslo NNP B-NP",
            "predictions",
            "NNP",
            None,
        ),  # the chunks are the labels, and so no feature
        ("Oslo NNP B-NP", "text", "NNP", "B-NP"),
        ("Oslo NNP I-NP B-LOC", "text", "NNP", "I-NP"),
        ("Oslo Noun", "text", "Noun", None),
    ],
)
def test_parts_of_speech_and_chunks_are_found(write, row, role, pos, chunk):
    sentence = read_file(write(f"{row}\n\n" * 3), role=role)[0]
    assert (sentence.pos, sentence.chunk) == (pos and (pos,), chunk and (chunk,))
