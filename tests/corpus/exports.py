"""One labelled text, and the parts from which labelling tools build their exports of it."""

import json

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
