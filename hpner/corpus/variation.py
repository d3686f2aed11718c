"""Training text with other names in it, for a teacher to label."""

import random
from collections.abc import Iterator, Sequence
from itertools import count

from hpner.corpus.passages import passages
from hpner.corpus.sentences import Mention, Sentence

_SWAPPED_SHARE = 0.7
_NEW_WORD_SHARE = 0.4

Words = tuple[str, ...]


def varied(
    sentences: Sequence[Sentence], names: Sequence[str], copies: int, seed: int
) -> Iterator[Sentence]:
    """Copies of the passages that hold a mention, with most mentions swapped.

    A mention becomes another of its type, and a capitalized word of that may become one of
    `names`. Equal mentions of a passage stay equal, and one in capitals stays in capitals.
    """
    generator, by_type, numbers = random.Random(seed), dict[str, dict[Words, None]](), count()
    for sentence in sentences:
        for mention in sentence.mentions:
            by_type.setdefault(mention.type, {})[_words(sentence, mention)] = None
    pools = {type_: list(distinct) for type_, distinct in by_type.items()}

    def replacement(words: Words, type_: str) -> Words:
        if generator.random() >= _SWAPPED_SHARE:
            return words
        return tuple(
            generator.choice(names)
            if names and word.istitle() and generator.random() < _NEW_WORD_SHARE
            else word
            for word in generator.choice(pools[type_])
        )

    with_mentions = [p for p in passages(sentences) if any(s.mentions for s in p)]
    for passage in with_mentions * copies:
        swaps, document = dict[tuple[str, str], Words](), next(numbers)
        for sentence in passage:
            new = []
            for mention in sentence.mentions:
                words = _words(sentence, mention)
                key = " ".join(words).casefold(), mention.type
                if key not in swaps:
                    swaps[key] = replacement(words, mention.type)
                new.append(words if " ".join(swaps[key]).casefold() == key[0] else swaps[key])
            yield _with(sentence, new, document)


def _words(sentence: Sentence, mention: Mention) -> Words:
    return sentence.tokens[mention.first : mention.last + 1]


def _with(sentence: Sentence, new: Sequence[Words], document: int) -> Sentence:
    tokens, mentions, done = list[str](), [], 0
    is_headline = " ".join(sentence.tokens).isupper()
    for mention, words in zip(sentence.mentions, new, strict=True):
        tokens += sentence.tokens[done : mention.first]
        mentions.append(Mention(len(tokens), len(tokens) + len(words) - 1, mention.type))
        tokens += [word.upper() for word in words] if is_headline else words
        done = mention.last + 1
    return Sentence((*tokens, *sentence.tokens[done:]), tuple(mentions), document)
