import json

import pytest

from hpner.system.errors import InputError
from tests.corpus.exports import (
    MENTIONS,
    SPANS,
    TEXT,
    TRIPLES,
    annotation,
    lines,
    task,
    values,
)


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


def test_a_fault_in_a_list_on_one_line_names_its_record(read):
    records = [{"text": TEXT, "label": TRIPLES}, {"text": "a", "label": TRIPLES}]
    with pytest.raises(InputError, match=r"a\.jsonl:1: in record 2, the offsets 0 to 10 point at"):
        read(json.dumps(records))
