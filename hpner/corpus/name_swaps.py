"""Training text with other names in it, for a teacher to label."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from hpner.text.passages import passages
from hpner.text.sentences import Mention, Sentence

_SWAPPED_SHARE = 0.3
_NEW_WORD_SHARE = 0.7
_MOST_RARE_USES = 4
_SHORTEST_HALVED = 5

Name = tuple[str, ...]


def varied(sentences: Sequence[Sentence], copies: int, seed: int) -> Iterator[Sentence]:
    """Give copies of the passages that hold a mention, with other names in them.

    A mention may become another of its type. A rare capitalized word of it may then take its end
    from another, which makes a name that no model has seen. Equal mentions of a passage stay equal,
    and one in capitals stays in capitals.
    """
    generator = random.Random(seed)
    distinct_names: dict[str, dict[Name, None]] = {}
    for sentence in sentences:
        for mention in sentence.mentions:
            distinct_names.setdefault(mention.type, {})[sentence.name_of(mention)] = None
    names = {type_: list(distinct) for type_, distinct in distinct_names.items()}
    uses = Counter(word for sentence in sentences for word in sentence.tokens)

    def is_rare(word: str) -> bool:
        return uses[word] <= _MOST_RARE_USES and word.istitle() and len(word) >= _SHORTEST_HALVED

    rare_words = {type_: list(filter(is_rare, chain(*names[type_]))) for type_ in names}

    def coined(word: str, type_: str) -> str:
        if not is_rare(word) or generator.random() >= _NEW_WORD_SHARE:
            return word
        other = generator.choice(rare_words[type_])
        return word[: len(word) // 2] + other[len(other) // 2 :]

    def replacement(name: Name, type_: str) -> Name:
        if generator.random() < _SWAPPED_SHARE:
            name = generator.choice(names[type_])
        return tuple(coined(word, type_) for word in name)

    with_mentions = [passage for passage in passages(sentences) if any(s.mentions for s in passage)]
    for document, passage in enumerate(with_mentions * copies):
        swaps: dict[tuple[str, str], Name] = {}
        for sentence in passage:
            new_names = []
            for mention in sentence.mentions:
                name = sentence.name_of(mention)
                key = _folded(name), mention.type
                if key not in swaps:
                    swaps[key] = replacement(name, mention.type)
                new_names.append(name if _folded(swaps[key]) == _folded(name) else swaps[key])
            yield _with_names(sentence, new_names, document)


def _folded(name: Name) -> str:
    return " ".join(name).casefold()


def _with_names(sentence: Sentence, new_names: Sequence[Name], document: int) -> Sentence:
    tokens: list[str] = []
    mentions = []
    done = 0
    is_headline = " ".join(sentence.tokens).isupper()
    for mention, name in zip(sentence.mentions, new_names, strict=True):
        tokens += sentence.tokens[done : mention.first]
        mentions.append(Mention(len(tokens), len(tokens) + len(name) - 1, mention.type))
        tokens += [word.upper() for word in name] if is_headline else name
        done = mention.last + 1
    return Sentence((*tokens, *sentence.tokens[done:]), tuple(mentions), document)
