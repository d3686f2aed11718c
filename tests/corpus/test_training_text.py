import hpner
from hpner.corpus.training_text import for_training
from hpner.text.splitting.conventions import FOR_RAW_TEXT
from tests.corpus.exports import (
    lines,
)
from tests.examples import surfaces


def test_training_sees_compounds_both_split_and_whole(write):
    record = {"text": "Non-stop anti-Oslo/Bergen talk - ok.", "label": [[14, 25, "LOC"]]}
    split, whole = for_training(hpner.read(write(lines(record, record))), FOR_RAW_TEXT)
    assert " ".join(split.tokens) == "Non - stop anti - Oslo / Bergen talk - ok ."
    assert " ".join(whole.tokens) == "Non-stop anti- Oslo/Bergen talk - ok ."
    assert surfaces([whole]) == [("Oslo/Bergen", "LOC")]
    assert [whole.source.text[start:end] for start, end in whole.source.offsets] == [*whole.tokens]
