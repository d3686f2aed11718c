"""A file of predictions in the place of a model, for the commands that take either."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.evaluation.measures.pairing import Labelled, Paired, pair
from hpner.models.kinds.predictions import Predicted, Predictions, check_scores
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.text.digests import Text
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence, types_of


def read_predictions(path: Path, reading: ReadOptions, gold: Labelled) -> Paired:
    """Read predictions, and lay them on the gold's tokens. `--tag-column` is the gold's alone."""
    predicted = read_file(path, replace(reading, tag_column=None), "predictions", gold.sentences)
    return pair(gold, Labelled(str(path), predicted))


def as_tagger(name: str, path: Path, mentions: MentionTable, gold: Labelled) -> Tagger:
    """Make a tagger that has these mentions for the gold's text, and is taken to know its types."""
    check_scores(path, mentions)
    by_digest = {Text(gold.sentences).tokens_digest: Predicted(gold.name, "", mentions)}
    return Tagger(name, Predictions(by_digest, more_types=types_of(gold.sentences)))


def unfiltered_mentions(
    loaded: Tagger, settings: Settings, sentences: Sequence[Sentence]
) -> MentionTable:
    """Give a model's or a file's mentions at these costs and O bias, before any threshold."""
    if not loaded.abilities.can_tag:  # its mentions are for the whole file, and no chunk of it
        return loaded.model.read(sentences).mentions()
    unfiltered = Settings(costs=settings.costs, o_bias=settings.o_bias)
    return MentionTable.of(list(loaded.tag_sentences(sentences, unfiltered)))
