"""Exports of labelling tools, in the shapes that their documentation gives."""

import json

import pytest
import spacy

from hpner.system.errors import InputError
from tests.corpus.exports import (
    MENTIONS,
    SPANS,
    TAGS,
    TEXT,
    TOKENS,
    TRIPLES,
    annotation,
    lines,
    task,
    values,
)


def spacy_doc():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    doc = pipeline(f"{TEXT} Good.")
    doc.ents = [doc.char_span(*triple) for triple in TRIPLES]
    return doc.to_json()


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


def test_what_a_record_does_not_vouch_for_is_left_out_or_counted(read):
    unlabelled = {"text": TEXT, "id": 2, "annotation_id": None}
    assert "not yet labelled" in read(lines(unlabelled, {"text": TEXT, "label": TRIPLES}))[1]
    rejected = {"text": TEXT, "spans": [SPANS[0], SPANS[1] | {"answer": "reject"}]}
    assert read(lines(rejected))[0] == MENTIONS[:1]
    assert "inside a word" in read(lines({"text": TEXT, "label": [[0, 9, "PER"]]}))[1]
    assert read(lines({"text": "Hi\r\nOslo b", "label": [[3, 7, "LOC"]]})) == (MENTIONS[1:], "")
    with pytest.raises(InputError, match="of the kind taxonomy"):
        read(lines(task({"result": [{"type": "taxonomy", "value": {"start": 0, "end": 4}}]})))
