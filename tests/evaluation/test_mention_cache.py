from hpner.evaluation.mention_cache import cached_mentions
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Mention, Sentence


def test_a_ragged_mention_is_still_ragged_when_it_comes_from_the_disk(tmp_path):
    sentences = [Sentence(("a", "b"), (Mention(0, 0, "X", 0.5, True), Mention(1, 1, "Y", 0.5)))]
    cached_mentions(tmp_path / "kept", lambda: MentionTable.of(sentences))
    assert (
        cached_mentions(tmp_path / "kept", lambda: MentionTable.of([])).onto(sentences) == sentences
    )
