"""Finding the splitter of a checkpoint in format version 1, which stored none."""

from functools import lru_cache
from pathlib import Path

from hpner.corpus import catalog
from hpner.corpus.seen_in_training import recognized
from hpner.corpus.splits import Corpus
from hpner.networks.storage import checkpoints
from hpner.networks.storage.card import Card
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence
from hpner.text.splitting.conventions import convention_of
from hpner.text.splitting.splitter import Splitter

_SENTENCES_CHECKED = 200
_SHAPE, _WORD = "shape[0]", "word[0]"


@lru_cache(maxsize=64)
def fitting_splitter(folder: Path, card: Card) -> Splitter | None:
    """Find the splitter from the model's corpus if that is at hand, or else from its features."""
    return _from_corpus(folder, card) or _from_features(folder, card)


def _from_corpus(folder: Path, card: Card) -> Splitter | None:
    path = catalog.corpora().get(card.training.corpus)
    seen = checkpoints.read_seen(folder, card)
    if not (path and seen):
        return None
    try:
        train, _ = Corpus.open(path).train_and_dev()
    except InputError:
        return None
    if not train:
        return None
    splitter = convention_of(train)
    is_the_same = recognized(train[:_SENTENCES_CHECKED], seen.train, splitter).mean() > 0.5
    return splitter if is_the_same else None


def _from_features(folder: Path, card: Card) -> Splitter | None:
    """Work it out from the shapes of the words that a feature model met, such as `a-a`."""
    if not {_SHAPE, _WORD} <= set(card.network.templates):
        return None
    from hpner.networks.features.observations import Observations
    from hpner.networks.features.table import unpack_features

    keys = unpack_features(checkpoints.read(folder, card).vectors).index

    def met(template: str, *words: str) -> bool:
        return bool(Observations([Sentence(words)], [template]).look_up(keys).rows.any())

    def joining(usual: str, *sides: tuple[str, str]) -> str:
        """Keep the usual signs, except those that the model met only as tokens of their own."""
        kept = ""
        for sign in usual:
            shapes = [left + sign + right for left, right in sides]
            if met(_SHAPE, *shapes) or not met(_WORD, sign):
                kept += sign
        return kept

    usual = Splitter()
    word_sides = [("a", "a"), ("Aa", "a"), ("Aa", "Aa"), ("A", "Aa"), ("A", "A"), ("A", "A.")]
    has_clitics = met(_WORD, "'s") or not met(_SHAPE, "a'a", "Aa'a", "'")
    return Splitter(
        in_words=joining(usual.in_words, *word_sides),
        in_numbers=joining(usual.in_numbers, ("0", "0"), ("0", "0-0")),
        apostrophes="clitics" if has_clitics else "plain",
        ordinals=all(met(_WORD, f"{century}.") for century in range(16, 21)) and not has_clitics,
        characters="all" if met(_WORD, "的", "の", "年") else "ideographs",
        straight_quotes=not met(_WORD, "’", "“", "”", "„"),
    )
