"""Exports of labelling tools, in the shapes that their documentation gives."""

import json

import pyarrow
import pytest
import spacy
from pyarrow import parquet

import hpner
from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.system.errors import InputError
from tests.examples import surfaces

TEXT = "Ilse Varga left Oslo."
TOKENS, TAGS = ["Ilse", "Varga", "left", "Oslo", "."], ["B-PER", "I-PER", "O", "B-LOC", "O"]
NAMES, NUMBERS = ["O", "B-PER", "I-PER", "B-LOC"], [1, 2, 0, 3, 0]
TRIPLES = [[0, 10, "PER"], [16, 20, "LOC"]]
SPANS = [{"start": start, "end": end, "label": type_} for start, end, type_ in TRIPLES]
MENTIONS = [("Ilse Varga", "PER"), ("Oslo", "LOC")]


def values(triples=TRIPLES, text=TEXT):
    return [{"start": a, "end": b, "text": text[a:b], "labels": [t]} for a, b, t in triples]


def annotation(spans, **more):
    return {"result": [{"type": "labels", "to_name": "text", "value": v} for v in spans], **more}


def task(*annotations, **more):
    return {"id": 1, "data": {"text": TEXT}, "annotations": annotations, **more}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def spacy_doc():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    doc = pipeline(f"{TEXT} Good.")
    doc.ents = [doc.char_span(*triple) for triple in TRIPLES]
    return doc.to_json()


@pytest.fixture
def read(write):
    """The mentions, and all that the reader said."""

    def read(content, name="a.jsonl", role="gold", **options):
        notes = []
        sentences = read_file(write(content, name), ReadOptions(**options, hear=notes.append), role)
        return surfaces(sentences), " ".join(map(str, notes))

    return read


SHAPES = {
    "Hugging Face, other keys": lambda: {"Words": TOKENS, "Labels": TAGS},
    "doccano 1.0": lambda: {"text": TEXT, "labels": TRIPLES},
    "doccano 1.4": lambda: {"id": 1, "data": TEXT, "label": TRIPLES},
    "doccano with categories": lambda: {"text": TEXT, "label": ["news"], "entities": TRIPLES},
    "spaces in a span": lambda: {"text": TEXT, "label": [[0, 11, "PER"], [15, 20, "LOC"]]},
    "Prodigy without tokens": lambda: {"text": TEXT, "spans": SPANS, "answer": "accept"},
    "spaCy's Doc.to_json": spacy_doc,
    "spaCy's training pairs": lambda: [TEXT, {"entities": TRIPLES}],
    "spaCy 2's paragraphs": lambda: {
        "paragraphs": [
            {
                "sentences": [
                    {"tokens": [{"orth": w, "ner": t} for w, t in zip(TOKENS, TAGS, strict=True)]}
                ]
            }
        ]
    },
    "Label Studio": lambda: task(annotation(values())),
    "Label Studio 0.9": lambda: {"data": {"body": TEXT}, "completions": [annotation(values())]},
    "Label Studio's JSON-MIN": lambda: {
        "text": TEXT,
        "id": 1,
        "mine": values(),
        "annotation_id": 7,
    },
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "layout", [lines, lambda r: json.dumps([r]), lambda r: json.dumps([r], indent=2)]
)
def test_each_shape_reads_alike_in_lines_or_in_a_list(read, shape, layout):
    assert read(layout(SHAPES[shape]()), "export") == (MENTIONS, "")


def test_rejected_cancelled_and_unlabelled_tasks_are_left_out_aloud(read):
    answers = ({"text": TEXT, "spans": SPANS, "answer": a} for a in ("accept", "reject", "ignore"))
    mentions, said = read(lines(*answers))
    assert mentions == MENTIONS and "rejected or ignored, left out: 2 (first on line 2)" in said
    tasks = [task(annotation([], was_cancelled=True)), task(), task(annotation(values()))]
    mentions, said = read(json.dumps(tasks))
    assert mentions == MENTIONS and "not yet labelled, left out: 2" in said
    with pytest.raises(InputError, match="no sentences; tasks that were skipped"):
        read(json.dumps([task(predictions=[annotation(values())])]))


@pytest.mark.parametrize(
    "content",
    [
        lines(task(annotation(values(), completed_by=1), annotation(values()[:1], completed_by=2))),
        lines(
            *(
                {"text": TEXT, "spans": SPANS[: 3 - n], "_input_hash": 5, "_annotator_id": n}
                for n in (1, 2)
            )
        ),
    ],
    ids=["Label Studio", "Prodigy"],
)
def test_annotators_who_disagree_need_a_choice(read, content):
    with pytest.raises(InputError, match=r"annotators disagree on this text \(1, 2\).*--annotator"):
        read(content)
    assert read(content, annotator="first")[0] == MENTIONS
    assert read(content, annotator="2")[0] == read(content, annotator="last")[0] == MENTIONS[:1]


def test_agreement_or_a_ground_truth_needs_no_choice(read):
    assert read(lines(task(annotation(values()), annotation(values()[::-1]))))[0] == MENTIONS
    assert read(lines(task(annotation([]), annotation(values(), ground_truth=True))))[0] == MENTIONS


def test_label_studios_predictions_count_only_as_predictions(read):
    content = lines(task(annotation(values()), predictions=[annotation(values()[1:])]))
    assert (read(content)[0], read(content, role="predictions")[0]) == (MENTIONS, MENTIONS[1:])


@pytest.mark.parametrize("shift", [0, 2], ids=["code points", "UTF-16"])
def test_offsets_after_an_emoji_are_read_in_the_unit_that_fits(read, shift):
    text, triples = f"🎉🎉 {TEXT}", [[a + 3 + shift, b + 3 + shift, t] for a, b, t in TRIPLES]
    quoted = [v | {"start": a, "end": b} for v, (a, b, _) in zip(values(), triples, strict=True)]
    for record in ({"text": text, "label": triples}, task(annotation(quoted), data={"text": text})):
        mentions, said = read(lines(record))
        assert mentions == MENTIONS and ("UTF-16" in said) == bool(shift)


def test_offsets_that_fit_either_way_follow_the_file_or_are_asked_about(read):
    either = {"text": "🎉🎉 A B C", "label": [[5, 6, "X"]]}
    with pytest.raises(InputError, match=r":1: .*--offsets"):
        read(lines(either))
    assert read(lines(either), offsets="code-points")[0] == [("B", "X")]
    assert read(lines(either), offsets="utf-16")[0] == [("A", "X")]
    assert read(lines(either, {"text": "🎉 Oslo", "label": [[3, 7, "X"]]}))[0][0] == ("A", "X")


def test_a_browser_may_have_counted_crlf_as_one(read):
    content = task(annotation(values([[2, 6, "LOC"]], "a\nOslo b")), data={"text": "a\r\nOslo b"})
    assert read(lines(content))[0] == [("Oslo", "LOC")]


def test_overlaps_keep_what_the_option_says(read):
    content = lines({"text": TEXT, "label": [[0, 4, "FIRST"], *TRIPLES, [5, 10, "LAST"]]})
    longest, said = read(content, overlaps="longest")
    assert longest == MENTIONS and "overlapping mentions, left out: 2" in said
    assert read(content, overlaps="shortest")[0] == [
        ("Ilse", "FIRST"),
        ("Varga", "LAST"),
        MENTIONS[1],
    ]


def test_a_fault_in_a_list_on_one_line_names_its_record(read):
    records = [{"text": TEXT, "label": TRIPLES}, {"text": "a", "label": TRIPLES}]
    with pytest.raises(InputError, match=r"a\.jsonl:1: in record 2, the offsets 0 to 10 point at"):
        read(json.dumps(records))


def test_integer_tags_take_their_names_from_the_option_or_the_metadata(read, write, tmp_path):
    record = {"tokens": TOKENS, "ner_tags": NUMBERS}
    features = {"features": {"ner_tags": {"feature": {"names": NAMES}, "_type": "List"}}}
    assert read(lines(record), labels=",".join(NAMES))[0] == MENTIONS
    with pytest.raises(InputError, match="the tag 3 is an integer, and there are names for 0 to 2"):
        read(lines(record), labels=NAMES[:3])

    table = pyarrow.Table.from_pylist(
        [record], metadata={"huggingface": json.dumps({"info": features})}
    )
    parquet.write_table(table, tmp_path / "train.parquet")
    assert surfaces(hpner.read(tmp_path / "train.parquet")) == MENTIONS
    write(json.dumps(features), "dataset_info.json")
    assert read(lines(record))[0] == MENTIONS


def test_names_without_prefixes_are_types(read):
    content = lines({"tokens": TOKENS, "ner_tags": [1, 1, 0, 2, 0]})
    assert read(content, labels="O,PER,LOC")[0] == MENTIONS


@pytest.mark.parametrize(
    "content",
    [
        f'tokens,ner_tags\n"{TOKENS}","{TAGS}"\n',
        f"tokens,ner_tags\n{str(TOKENS).replace(',', '')},{str(TAGS).replace(',', '')}\n",
        f"sentence;labels\n{' '.join(TOKENS)};{' '.join(TAGS)}\n",
        f'text,id,label\n{TEXT},1,"{json.dumps(values()).replace(chr(34), 2 * chr(34))}"\n',
    ],
    ids=["Python's lists", "numpy's lists", "spaces", "Label Studio's CSV"],
)
def test_a_csv_may_have_a_sentence_on_each_row(read, content):
    assert read(content, "a.csv")[0] == MENTIONS


def test_options_saved_beside_a_file_apply_unless_others_are_given(read, write):
    content = lines({"text": TEXT, "label": [[0, 4, "FIRST"], TRIPLES[0]]})
    write('{"format": 1, "overlaps": "longest"}', "reading.json")
    assert read(content)[0] == MENTIONS[:1]
    assert read(content, overlaps="shortest")[0] == [("Ilse", "FIRST")]


def test_what_a_record_does_not_vouch_for_is_left_out_or_counted(read):
    unlabelled = {"text": TEXT, "id": 2, "annotation_id": None}
    assert "not yet labelled" in read(lines(unlabelled, {"text": TEXT, "label": TRIPLES}))[1]
    rejected = {"text": TEXT, "spans": [SPANS[0], SPANS[1] | {"answer": "reject"}]}
    assert read(lines(rejected))[0] == MENTIONS[:1]
    assert "inside a word" in read(lines({"text": TEXT, "label": [[0, 9, "PER"]]}))[1]
    assert read(lines({"text": "Hi\r\nOslo b", "label": [[3, 7, "LOC"]]})) == (MENTIONS[1:], "")
    with pytest.raises(InputError, match="of the kind taxonomy"):
        read(lines(task({"result": [{"type": "taxonomy", "value": {"start": 0, "end": 4}}]})))
