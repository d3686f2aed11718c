"""Promises about a system's predictions, some of which are invented or of other types."""

from dataclasses import replace

import pytest

import hpner
from hpner.evaluation.measures.pairing import Labelled
from hpner.evaluation.promises.measuring import measure
from hpner.evaluation.promises.tuning import Aim, tune
from hpner.models.kinds.predictions import Predicted, Predictions
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Invented, Mention, Sentence


def promise(first_line):
    """Each document has two nested mentions, both found, and an invented string with less score."""
    gold, predicted = [], []
    for document in range(80):
        nested = (Mention(0, 0, "X", 0.9), Mention(0, 1, "X", 0.9))
        opening = Sentence(tuple(first_line(document).split()), document=document)
        body = Sentence((f"a{document}", "b"), nested, document)
        end = Sentence((f"c{document}",), document=document)
        gold += [opening, body, end]
        predicted += [replace(opening, invented=(Invented(f"z{document}", "X", 0.5),)), body, end]
    table = MentionTable.of(predicted)
    tagger = Tagger("theirs", Predictions({"": Predicted("", "", table)}))
    measured = measure(tagger, Settings(), Labelled("gold", gold), lambda _: table)
    return tune(measured, Aim({"X": 0.9})).promises["X"]


@pytest.mark.parametrize("first_line", ["Story {}".format, "Do not reply to this".format])
def test_a_promise_cuts_invented_strings_off_even_where_their_sentence_is_a_copy(first_line):
    promised = promise(first_line).promised
    assert 0.5 < promised.threshold < 0.9 and (promised.precision, promised.recall) == (1, 1)


def test_a_file_of_predictions_is_tuned_under_its_mapped_types(write):
    text = "".join(f"name{index} B-PER\n\n" for index in range(5))
    gold, theirs = write(text, "gold"), write(text.replace("PER", "PERSON"), "theirs")
    tuned = hpner.tune(theirs, gold, 0.9, types={"PERSON": "PER"})
    assert tuned["face_value_thresholds"] == {"PER": 0}
    with pytest.raises(InputError, match="--map names PERSN, but the predictions have PERSON"):
        hpner.tune(theirs, gold, 0.9, types={"PERSN": "PER"})
