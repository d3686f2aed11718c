import json

import pyarrow
import pytest
from pyarrow import parquet

import hpner
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.system.errors import InputError
from hpner.workspace.adding import add_corpus, corpus_folder
from hpner.workspace.uploads import Staged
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


def write_table(path, names_by_column, **columns):
    features = {key: {"feature": {"names": names}} for key, names in names_by_column.items()}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    parquet.write_table(pyarrow.Table.from_pylist([columns], metadata=metadata), path)
    return path


def test_predictions_use_their_own_order_of_names(write, tmp_path):
    reversed_ = [3 - number for number in NUMBERS]
    names = {"ner_tags": NAMES, "predictions": NAMES[::-1]}
    both = write_table(
        tmp_path / "a", names, tokens=TOKENS, ner_tags=NUMBERS, predictions=reversed_
    )
    assert hpner.score(both, both)["overall"]["f1"] == 1
    gold = write(lines({"tokens": TOKENS, "ner_tags": NUMBERS}))
    alone = write_table(
        tmp_path / "b", {"ner_tags": NAMES[::-1]}, tokens=TOKENS, ner_tags=reversed_
    )
    assert hpner.score(gold, alone, labels=NAMES)["overall"]["f1"] == 1


def test_a_splits_shards_are_read_in_order_and_none_may_be_missing(tmp_path):
    data = tmp_path / "corpus/data"
    data.mkdir(parents=True)
    for name in ("train-00001-of-00002", "train-00000-of-00002", "test-00000-of-00001"):
        write_table(data / f"{name}.parquet", {"ner_tags": NAMES}, tokens=[name], ner_tags=[1])
    corpus = Corpus.open(data.parent)
    train = corpus.split("train")
    assert [s.tokens[0][:11] for s in train] == ["train-00000", "train-00001"]

    staged = Staged([(path.name, path.read_bytes()) for path in sorted(data.iterdir())])
    add_corpus("added", dict(zip(("test", "train"), staged.files, strict=True)), ReadOptions())
    assert Corpus.open(corpus_folder("added")).split("train") == train

    (data / "train-00000-of-00002.parquet").unlink()
    with pytest.raises(InputError, match="has 2 shards, and 1 are here"):
        corpus.split("train")
