"""The named formats whose mentions are spans."""

import json

import pytest
import spacy
from spacy.tokens import DocBin, SpanGroup

import hpner
from hpner.corpus.files import read_file
from hpner.system.errors import InputError
from tests.corpus.exports import MENTIONS, SPANS, TAGS, TEXT, TOKENS, TRIPLES, lines

VARGA = ("Varga", "LAST")


def bioc(*annotations, text=TEXT):
    """Each annotation is its type, its text, and each fragment's own offset and length."""
    marks = "".join(
        f'<annotation><infon key="type">{type_}</infon>'
        + "".join(f'<location offset="{100 + at}" length="{size}"/>' for at, size in places)
        + f"<text>{name}</text></annotation>"
        for type_, name, *places in annotations
    )
    passage = f"<passage><offset>100</offset><text>{text}</text>{marks}</passage>"
    start = '<?xml version="1.0"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    return f"{start}<collection>\n<document>{passage}</document></collection>"


def bioc_json(triples):
    marks = [
        {"infons": {"type": t}, "text": TEXT[a:b], "locations": [{"offset": a, "length": b - a}]}
        for a, b, t in triples
    ]
    passage = {"offset": 0, "infons": {}, "text": TEXT, "annotations": marks}
    return json.dumps({"source": "", "documents": [{"id": "1", "passages": [passage]}]}, indent=1)


def docbin(ents=(), **groups):
    doc = spacy.blank("en")(TEXT)
    doc.ents = [doc.char_span(*triple) for triple in ents]
    for name, triples in groups.items():
        spans = [doc.char_span(*triple) for triple in triples]
        doc.spans[name] = SpanGroup(doc, spans=spans, attrs={"scores": [0.5] * len(spans)})
    return DocBin(docs=[doc]).to_bytes()


CHARACTERS = [*TRIPLES, [5, 10, "LAST"]]
HELD = [[0, 1, "PER"], [3, 3, "LOC"], [1, 1, "LAST"]]
OPEN = [{"start": first, "end": last + 1, "type": type_} for first, last, type_ in HELD]
NESTING = {
    "GLiNER": lambda: lines({"tokenized_text": TOKENS, "ner": HELD}),
    "SpERT": lambda: lines({"tokens": TOKENS, "entities": OPEN, "relations": []}),
    "OneIE": lambda: lines({"tokens": TOKENS, "sentence": TEXT, "entity_mentions": OPEN}),
    "DyGIE": lambda: lines(
        {"sentences": [["So"], TOKENS], "ner": [[], [[a + 1, b + 1, t] for a, b, t in HELD]]}
    ),
    "PubTator": lambda: (
        "7|t|Ilse Varga\n7|a|left Oslo.\n"
        + "".join(f"7\t{a}\t{b}\t{TEXT[a:b]}\t{t}\tD1\n" for a, b, t in CHARACTERS)
        + "7\tCID\tD1\tD2\n"
    ),
    "BioC XML": lambda: bioc(*((t, TEXT[a:b], (a, b - a)) for a, b, t in CHARACTERS)),
    "BioC JSON": lambda: bioc_json(CHARACTERS),
    "DocBin": lambda: docbin(sc=CHARACTERS),
    "MUC": lambda: (
        '<DOC>\n<ENAMEX TYPE="PER">Ilse\n<ENAMEX TYPE="LAST">Varga</ENAMEX></ENAMEX> '
        'left <ENAMEX TYPE="LOC">Oslo</ENAMEX>.\n</DOC>\n'
    ),
    "doccano": lambda: lines({"text": TEXT, "label": CHARACTERS * 2}),
}


@pytest.mark.parametrize("name", NESTING)
def test_nested_mentions_are_kept_in_order_or_refused_unasked(read, name):
    content = NESTING[name]()
    assert read(content, "export", overlaps="keep")[0] == [MENTIONS[0], VARGA, MENTIONS[1]]
    assert read(content, "export", overlaps="longest")[0] == MENTIONS
    with pytest.raises(InputError, match=r"overlapping spans.*--overlaps keep"):
        read(content, "export")


def test_bioc_offsets_may_count_bytes_and_a_mention_may_be_in_fragments(read):
    assert read(bioc(("LOC", "Oslo", (4, 4)), text="é. Oslo won"), "a")[0] == [("Oslo", "LOC")]
    split = bioc(("PER", "Ilse left", (0, 4), (11, 4)))
    assert read(split, "a", fragments="parts")[0] == [("Ilse", "PER"), ("left", "PER")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bioc(("LOC", "Oslo", (0, 4))), ":4: the offset 100 points at 'Ilse', not at 'Oslo'"),
        ("<doc>\n<s>Oslo won</s>\n</doc>", ":1: this is XML"),
        ("So\n[Oslo](LOC) won\n", ":2: .*--format markdown"),
        (lines({"text": TEXT, "spans": SPANS, "answer": "skip"}), "not accept, reject or ignore"),
        (bioc()[:-20], ":4: invalid XML"),
        ("7|t|Oslo won\n7\t5\t8\tOslo\tLOC\n", ":2: the offsets 5 to 8 point at 'won'"),
        ("7|t|Oslo won\n8\t0\t4\tOslo\tLOC\n", ":2: .*does not start with the id"),
        (lines({"tokenized_text": ["a"], "ner": [[0, 1, "X"]]}), "must be its last token"),
        (lines({"tokens": TOKENS, "entities": OPEN[:1]}), "--offsets tokens"),
        (lines({"tokens": TOKENS, "entity_mentions": [OPEN[1] | {"text": "left"}]}), "own text"),
        (
            lines({"text": TEXT, "spans": [{"from": 0, "to": 4, "text": "Ilse", "type": "X"}]}),
            "start=",
        ),
        (
            lines({"text": TEXT, "spans": [{"start": 0, "end": 4, "label": "B-PER"}]}),
            "tags as types",
        ),
        (lines({"text": TEXT, "spans": [{"start": 0, "end": 4, "entity": "Ilse"}]}), "type=KEY"),
        (lines({"text": TEXT, "spans": [SPANS[1] | {"end": 19, "word": "Oslo"}]}), "last=end"),
    ],
)
def test_what_does_not_fit_is_refused_by_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "a")


def test_pubtators_offsets_count_the_spaces_after_a_title_or_not_as_they_fit(read):
    for start in (4, 5):
        content = f"7|t|So. \n7|a|Oslo won.\n7\t{start}\t{start + 4}\tOslo\tLOC\n"
        assert read(content, "a") == ([("Oslo", "LOC")], "")


def test_an_id_or_a_tokenizers_spelling_is_no_copy_of_the_text(read):
    spans = [[0, 10, "PER", "Q42"], SPANS[1] | {"word": "os ##lo"}]
    assert read(lines({"text": TEXT, "entities": spans}))[0] == MENTIONS


def test_the_user_names_any_other_keys(read):
    spans = [{"at": {"a": a, "z": b - 1}, "kind": t} for a, b, t in TRIPLES]
    content = lines({"Body": TEXT, "result": {"found": spans}})
    keys = "text=body,spans=result.found,start=at.a,last=at.z,type=kind"
    assert read(content, keys=keys) == (MENTIONS, "")
    assert read(lines({"tokens": TOKENS, "ner": HELD[:2]}), format="gliner")[0] == MENTIONS
    assert read(lines({"w": TOKENS, "y": TAGS}), keys="tokens=w,tags=y")[0] == MENTIONS
    with pytest.raises(InputError, match="--keys names 'found', which is not here"):
        read(lines({"text": TEXT, "spans": SPANS}), keys="spans=found")
    with pytest.raises(InputError, match="--keys takes PART=KEY"):
        read(content, keys="body")


def test_docbin_reads_its_ents_or_the_group_that_is_named(read, write):
    both = docbin(TRIPLES, sc=CHARACTERS[2:])
    mentions, said = read(both, "a")
    assert mentions == MENTIONS and "--keys spans=sc" in said
    assert read(both, "a", keys="spans=sc")[0] == [VARGA]
    assert read_file(write(docbin(sc=TRIPLES)), role="predictions")[0].mentions[0].score == 0.5
    with pytest.raises(InputError, match="span group a or spaCy's span group b"):
        read(docbin(a=TRIPLES, b=TRIPLES), "a")
    with pytest.raises(InputError, match="this DocBin is damaged"):
        read(both[:-30], "a.spacy")


def test_spacys_output_is_scored_against_a_gold_with_other_tokens(write):
    gold = write("Oslo B-LOC\nis O\nwell-known O\n\nVelm B-LOC\n")
    docs = [spacy.blank("en")(text) for text in ("Oslo is  well-known", "Velm")]
    for doc in docs:
        doc.ents = [doc.char_span(0, 4, "LOC")]
    for content in (lines(*(doc.to_json() for doc in docs)), DocBin(docs=docs).to_bytes()):
        assert hpner.score(gold, write(content, "output"))["overall"]["f1"] == 1
    assert hpner.read(write(lines(docs[0].to_json())))[0].tokens == (
        "Oslo",
        "is",
        "well",
        "-",
        "known",
    )


def test_dygies_predictions_have_their_scores_and_are_not_its_gold(write):
    record = {"doc_key": "a", "sentences": [TOKENS], "ner": [HELD[:2]]}
    file = write(lines(record | {"predicted_ner": [[[3, 3, "LOC", 8.1, 0.9]]]}))
    assert hpner.score(file, file)["overall"]["recall"] == 0.5
    assert read_file(file, role="predictions")[0].mentions[0].score == 0.9


def test_an_answer_of_prodigy_counts_in_any_case_and_spacing(read):
    records = ({"text": TEXT, "spans": SPANS, "answer": a} for a in ("Accept ", " reject"))
    assert read(lines(*records))[0] == MENTIONS


def test_crlf_that_could_count_either_way_is_asked_about(read):
    content = lines({"text": "一\r\n林青禾住在云溪镇", "label": [[4, 6, "X"]]})
    with pytest.raises(InputError, match="--offsets code-points or --offsets browser"):
        read(content)
    assert read(content, offsets="code-points")[0] == [("青禾", "X")]
    assert read(content, offsets="browser")[0] == [("禾住", "X")]
