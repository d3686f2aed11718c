"""Training text with other names in it, for a teacher to label."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from hpner.text.passages import passages
from hpner.text.sentences import Mention, Sentence

_SWAPPED_SHARE = 0.3
_NEW_WORD_SHARE = 0.7
_MOST_RARE_USES = 4
_SHORTEST_HALVED = 5

Words = tuple[str, ...]


def varied(sentences: Sequence[Sentence], copies: int, seed: int) -> Iterator[Sentence]:
    """Copies of the passages that hold a mention, with other names in them.

    A mention may become another of its type. A rare capitalized word of it may then take its end
    from another, which makes a name that no model has seen. Equal mentions of a passage stay equal,
    and one in capitals stays in capitals.
    """
    generator = random.Random(seed)
    by_type: dict[str, dict[Words, None]] = {}
    for sentence in sentences:
        for mention in sentence.mentions:
            by_type.setdefault(mention.type, {})[_words(sentence, mention)] = None
    pools = {type_: list(distinct) for type_, distinct in by_type.items()}
    uses = Counter(word for sentence in sentences for word in sentence.tokens)

    def is_rare(word: str) -> bool:
        return uses[word] <= _MOST_RARE_USES and word.istitle() and len(word) >= _SHORTEST_HALVED

    rare = {t: [w for words in pool for w in words if is_rare(w)] for t, pool in pools.items()}

    def coined(word: str, type_: str) -> str:
        if not is_rare(word) or generator.random() >= _NEW_WORD_SHARE:
            return word
        other = generator.choice(rare[type_])
        return word[: len(word) // 2] + other[len(other) // 2 :]

    def replacement(words: Words, type_: str) -> Words:
        if generator.random() < _SWAPPED_SHARE:
            words = generator.choice(pools[type_])
        return tuple(coined(word, type_) for word in words)

    with_mentions = [p for p in passages(sentences) if any(s.mentions for s in p)]
    for document, passage in enumerate(with_mentions * copies):
        swaps: dict[tuple[str, str], Words] = {}
        for sentence in passage:
            new = []
            for mention in sentence.mentions:
                words = _words(sentence, mention)
                key = _folded(words), mention.type
                if key not in swaps:
                    swaps[key] = replacement(words, mention.type)
                new.append(words if _folded(swaps[key]) == _folded(words) else swaps[key])
            yield _with(sentence, new, document)


def _words(sentence: Sentence, mention: Mention) -> Words:
    return sentence.tokens[mention.first : mention.last + 1]


def _folded(words: Words) -> str:
    return " ".join(words).casefold()


def _with(sentence: Sentence, new: Sequence[Words], document: int) -> Sentence:
    tokens: list[str] = []
    mentions = []
    done = 0
    is_headline = " ".join(sentence.tokens).isupper()
    for mention, words in zip(sentence.mentions, new, strict=True):
        tokens += sentence.tokens[done : mention.first]
        mentions.append(Mention(len(tokens), len(tokens) + len(words) - 1, mention.type))
        tokens += [word.upper() for word in words] if is_headline else words
        done = mention.last + 1
    return Sentence((*tokens, *sentence.tokens[done:]), tuple(mentions), document)
