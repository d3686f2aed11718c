import json

import pyarrow
import pytest
from pyarrow import parquet

import hpner
from hpner.system.errors import InputError
from tests.corpus.exports import (
    MENTIONS,
    NAMES,
    NUMBERS,
    TOKENS,
    lines,
)
from tests.examples import surfaces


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


def test_a_corpus_that_starts_with_parquets_mark_is_not_parquet(read):
    assert read("PAR1 B-GENE\nbinds O\n", "a.conll")[0] == [("PAR1", "GENE")]
