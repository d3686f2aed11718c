import json

import pytest
from hypothesis import given

from hpner.models.kinds.predictions import Predicted, Predictions
from hpner.system.errors import InputError
from hpner.text.digests import Text
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Invented, Mention, Sentence
from tests.tangles import tangled

SENTENCES = [
    Sentence(("Ilse", "left"), (Mention(0, 0, "PERSON"), Mention(1, 1, "ACT"))),
    Sentence(("Oslo",), invented=(Invented("Zed", "PERSON"),)),
]


def predictions(sentences):
    predicted = Predicted("corpus", "test", MentionTable.of(sentences))
    return Predictions({Text(sentences).tokens_digest: predicted})


@given(sentences=tangled())
def test_overlapping_mentions_and_invented_strings_are_stored_whole(tmp_path_factory, sentences):
    folder = tmp_path_factory.mktemp("stored")
    predictions(sentences).save(folder)
    assert Predictions.open(folder).read(sentences).mentions().onto(sentences) == sentences


def test_a_file_that_has_lost_an_invented_string_is_refused(tmp_path):
    predictions(SENTENCES).save(tmp_path)
    path = tmp_path / Predictions.manifest
    path.write_text(path.read_text().replace(json.dumps(["Zed"]), "[]"))
    with pytest.raises(InputError, match="invented strings do not fit"):
        Predictions.open(tmp_path)


def test_renaming_reaches_invented_strings_and_gives_another_model():
    before = predictions(SENTENCES)
    after = before.renamed({"PERSON": "PER", "ACT": None})
    assert after.abilities.types == ("PER",) and after != before
    first, second = after.read(SENTENCES).mentions().onto(SENTENCES)
    assert (first.mentions, second.invented) == ((Mention(0, 0, "PER"),), (Invented("Zed", "PER"),))
    with pytest.raises(InputError, match="unknown type 'PERSN'"):
        before.renamed({"PERSN": "PER"})
