"""One correction: a change to the labels of a few tokens of one sentence."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, replace

from hpner.corpus.corrections.anchors import Anchor
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Mention, Sentence


@dataclass(frozen=True, order=True)
class Label:
    """A gold mention, as a correction stores it. `last` is inclusive."""

    first: int
    last: int
    type: str

    @classmethod
    def of(cls, mention: Mention) -> "Label":
        return cls(mention.first, mention.last, mention.type)

    def overlaps(self, other: "Label") -> bool:
        return self.first <= other.last and other.first <= self.last


@dataclass(frozen=True)
class Correction:
    """The labels of some tokens, `before` and `after`. `file` names the split whose file it is.

    A label is in both if it overlaps the change and stays, as a nested one may.
    """

    id: str
    file: str
    anchor: Anchor
    before: tuple[Label, ...]
    after: tuple[Label, ...]

    def __post_init__(self) -> None:
        for label in (*self.before, *self.after):
            if not (0 <= label.first <= label.last < len(self.anchor.tokens) and label.type):
                raise ValueError("a mention lies outside its sentence, or has no type")

    @property
    def removed(self) -> list[Label]:
        return [label for label in self.before if label not in self.after]

    @property
    def added(self) -> list[Label]:
        return [label for label in self.after if label not in self.before]

    @property
    def in_words(self) -> str:
        """What it did, as in: changed “Oslo” ORG to “Oslo” LOC."""
        removed, added = self._named(self.removed), self._named(self.added)
        if removed and added:
            return f"changed {removed} to {added}"
        return f"added {added}" if added else f"removed {removed}"

    def fits(self, sentence: Sentence) -> bool:
        """Say whether the tokens that it changes are still labelled as they were before it."""
        return _touching(sentence, [*self.removed, *self.added]) == self.before

    def applied_to(self, sentence: Sentence) -> Sentence:
        mentions = [each for each in sentence.mentions if Label.of(each) not in self.removed]
        mentions += [Mention(label.first, label.last, label.type) for label in self.added]
        return replace(sentence, mentions=tuple(sorted(mentions, key=Label.of)))

    def _named(self, labels: Iterable[Label]) -> str:
        tokens = self.anchor.tokens
        named = (f"“{' '.join(tokens[each.first : each.last + 1])}” {each.type}" for each in labels)
        return " and ".join(named)


@dataclass(frozen=True)
class Edit:
    """What a user asks for: to take the `old` mention out of the gold, put a `new` one in, or both.

    The new one replaces those that it overlaps. Where mentions may nest, it replaces only one that
    has the same edges.
    """

    old: Label | None
    new: Label | None

    def as_correction(
        self, file: str, anchor: Anchor, sentence: Sentence, *, may_nest: bool
    ) -> Correction | None:
        """Give the correction that this makes of a sentence, or None if it changes nothing."""
        labels = set(map(Label.of, sentence.mentions))
        if self.old and self.old not in labels:
            raise changed_meanwhile(sentence)
        wanted = labels - {self.old}
        if self.new and self.new not in wanted:
            wanted = {label for label in wanted if not _displaces(self.new, label, may_nest)}
            wanted.add(self.new)
        if wanted == labels:
            return None
        before = _touching(sentence, labels ^ wanted)
        after = tuple(sorted((wanted & set(before)) | (wanted - labels)))
        return Correction(uuid.uuid4().hex, file, anchor, before, after)


def changed_meanwhile(sentence: Sentence) -> InputError:
    cause = f"That part of {shorten(' '.join(sentence.tokens))} has just been corrected otherwise"
    return InputError(f"{cause}, so this change was not made. Look at it again.")


def _displaces(new: Label, label: Label, may_nest: bool) -> bool:
    return (new.first, new.last) == (label.first, label.last) if may_nest else new.overlaps(label)


def _touching(sentence: Sentence, changed: Iterable[Label]) -> tuple[Label, ...]:
    """List a sentence's labels that overlap any of some others."""
    labels = list(map(Label.of, sentence.mentions))
    return tuple(sorted({label for other in changed for label in labels if label.overlaps(other)}))
