from dataclasses import replace

import pytest

from hpner.evaluation.measures.doubtful_gold import held_out_doubts
from hpner.evaluation.measures.findings import Kind
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Mention, Sentence
from hpner.training.cross_validation import FOLDS, held_out_mentions
from hpner.training.request import Watcher

PERSON, PLACE = Mention(0, 1, "PER"), Mention(4, 4, "LOC")
WORDS = ("Ada", "Varga", "flew", "to", "Oslo", "today")
WRONG = {
    7: (PERSON,),
    18: (PERSON, replace(PLACE, type="PER")),
    31: (replace(PERSON, last=2), PLACE),
    44: (PERSON, PLACE, Mention(5, 5, "LOC")),
    50: (Mention(0, 0, "PER"), PERSON, PLACE),  # nested, and so no fault
}
SENTENCES = [Sentence((*WORDS, str(n)), WRONG.get(n, (PERSON, PLACE))) for n in range(60)]


def test_dropped_retyped_shifted_and_added_labels_are_doubted():
    gold = MentionTable.of(SENTENCES)
    doubts = held_out_doubts(gold, held_out_mentions(SENTENCES, Watcher()))
    assert {(d.sentence, d.first, d.length, d.type, d.kind) for d in doubts} == {
        (7, 4, 1, "LOC", Kind.SPURIOUS),
        (18, 4, 1, "LOC", Kind.WRONG_TYPE),
        (31, 0, 2, "PER", Kind.SPAN_TOO_SHORT),
        (44, 5, 1, "LOC", Kind.MISSED),
    }
    assert doubts[-1].kind == Kind.MISSED


def test_no_sentence_is_judged_by_a_model_that_trained_on_it():
    lone = Sentence(("zork", "zork", "zork"), (Mention(0, 2, "RARE"),))
    held_out = held_out_mentions([*SENTENCES, lone], Watcher())
    assert held_out.score[held_out.type == "RARE"].max() < 0.01


def test_work_that_is_stopped_goes_on_from_its_last_fold():
    def stop_half_way(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        held_out_mentions(SENTENCES, Watcher(advanced=stop_half_way))
    shares = []
    for _ in range(2):
        held_out_mentions(SENTENCES, Watcher(advanced=shares.append))
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (2 / FOLDS, pytest.approx(1))


@pytest.mark.parametrize("sentences", [SENTENCES[:4], [Sentence(("word",))] * 9])
def test_too_little_to_learn_from_is_refused(sentences):
    with pytest.raises(InputError, match="Cross-validation needs"):
        held_out_mentions(sentences, Watcher())
