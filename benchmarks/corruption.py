"""Corrupting some of a corpus's mentions at random, to see whether they can be found again."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hpner.text.sentences import Mention, Sentence, types_of

WAYS = ("dropped", "retyped", "shifted")


class Corruption(NamedTuple):
    """What became of a mention. One that is dropped has no `wrong` one in its place."""

    sentence: int
    way: str
    right: Mention
    wrong: Mention | None


def corrupted(
    sentences: Sequence[Sentence], share: float, seed: int
) -> tuple[list[Sentence], list[Corruption]]:
    """Corrupt a share of the mentions, each in a way that is drawn from those that it allows."""
    generator = random.Random(seed)
    types = types_of(sentences)
    places = [(index, mention) for index, s in enumerate(sentences) for mention in s.mentions]
    result = list(sentences)
    corruptions = []
    for index, mention in generator.sample(places, round(share * len(places))):
        others = [each for each in result[index].mentions if each != mention]
        choices: dict[str, Sequence[Mention | None]] = {
            "dropped": [None],
            "retyped": [replace(mention, type=type_) for type_ in types if type_ != mention.type],
            "shifted": _shifts(mention, others, len(result[index].tokens)),
        }
        way = generator.choice([way for way in WAYS if choices[way]])
        wrong = generator.choice(choices[way])
        mentions = sorted([*others, wrong] if wrong else others, key=lambda each: each.first)
        result[index] = replace(result[index], mentions=tuple(mentions))
        corruptions.append(Corruption(index, way, mention, wrong))
    return result, corruptions


def _shifts(mention: Mention, others: Sequence[Mention], length: int) -> list[Mention]:
    """List the ways to move one edge by one token that stay clear of the other mentions."""
    taken = {token for other in others for token in range(other.first, other.last + 1)}
    moved = [replace(mention, first=mention.first + step) for step in (-1, 1)]
    moved += [replace(mention, last=mention.last + step) for step in (-1, 1)]
    return [m for m in moved if 0 <= m.first <= m.last < length and not {m.first, m.last} & taken]
