"""Any models as one, by mean score or by vote: `ensemble.json`, and a folder for each member."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, Self

import numpy as np

from hpner.decoding.decodes import Decodes, FixedMentions
from hpner.decoding.equal_strings import EQUAL_STRINGS_WEIGHT_RANGE
from hpner.decoding.pool import LEAST_SCORE, Pool, Pooling
from hpner.models import registry
from hpner.models.model import Abilities, Loading, Model
from hpner.networks.storage.card import CARD_NAME
from hpner.system import versioned
from hpner.system.errors import InputError, check_range
from hpner.system.files import contents, json_digest, write_whole
from hpner.text.digests import Text
from hpner.text.seen import Seen
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import Resplit
from hpner.text.splitting.splitter import Splitter

FORMAT_VERSION = 2
RECIPE_FOLDER = ".recipe"  # where the best recipe keeps its members until all are trained
_MEMBERS_FOLDER = "members"
_PLAIN = Pooling()


class Ensemble(Model):
    """It was made for a `corpus`, whose dev split may have chosen its `pooling`.

    `dev` holds the hashes of that split's sentences. One that goes `by_vote` needs no pooling.
    """

    manifest = "ensemble.json"
    called = "an ensemble"
    may_replace = (CARD_NAME,)

    def __init__(
        self,
        members: Sequence[Model],
        pooling: Pooling = _PLAIN,
        corpus: str | None = None,
        dev: Sequence[int] = (),
        *,
        by_vote: bool = False,
    ) -> None:
        self._members = tuple(members)
        self.pooling = pooling
        self.by_vote = by_vote
        self._made_for = corpus
        self._dev = list(dev)
        self.abilities = _joint_abilities([member.abilities for member in members])
        identities = [member.identity for member in members]
        parts = [identities, pooling.equal_strings_weight, self._dev]
        if replace(pooling, equal_strings_weight=0.0) != _PLAIN:  # as no ensemble of version 1 is
            parts += [pooling.least_score, pooling.weights]
        self.identity = json_digest(["vote", identities] if by_vote else parts)
        self.corpus = corpus or members[0].corpus
        trained_on = [member.corpus for member in members if member.is_trained_on_corpus]
        self.is_trained_on_corpus = bool(self._dev) or self.corpus in trained_on

    @classmethod
    def open(cls, folder: Path) -> Self:
        with versioned.loaded(folder / cls.manifest, FORMAT_VERSION, "make it again") as stored:
            check_range("its size", stored["size"], (1, 10_000))
            pooling = _pooling(stored)
            places = [_member_folder(folder, index) for index in range(stored["size"])]
            corpus = stored["corpus"] and str(stored["corpus"])
            dev = np.array(stored["dev"], np.uint32).tolist()
            by_vote = stored.get("vote", False)
            if not isinstance(by_vote, bool):
                raise ValueError("its vote is neither true nor false")
        members = [registry.open_part(place) for place in places]
        return cls(members, pooling, corpus, dev, by_vote=by_vote)

    @classmethod
    def files_in(cls, folder: Path) -> set[str]:
        """Name its files. A kill in the best recipe's last step leaves the members alone."""
        names = contents(folder)
        is_ours = cls.manifest in names or RECIPE_FOLDER in names
        return names & {cls.manifest, _MEMBERS_FOLDER} if is_ours else set()

    @property
    def members(self) -> tuple[Model, ...]:
        """Its members, unless predictions are among them: then they read different tokens."""
        return self._members if self.abilities.can_tag else (self,)

    @property
    def averaged_members(self) -> tuple[Model, ...]:
        return (self,) if self.by_vote else self._members

    @cached_property
    def splitter(self) -> Splitter | None:  # type: ignore[override]
        """The first that a member has, since all members read the same tokens.

        One that was learnt from a corpus comes before a tokenizer of another program's.
        """
        splitters = [member.splitter for member in self._members if member.splitter]
        return min(splitters, key=lambda each: type(each) is not Splitter, default=None)

    @cached_property
    def seen(self) -> Seen | None:  # type: ignore[override]
        return Seen.pooled([member.seen for member in self._members], self._dev)

    def verify(self) -> None:
        for member in self._members:
            member.verify()

    def gives_text_away(self) -> bool:
        return any(member.gives_text_away() for member in self._members)

    def covers(self, text: Text) -> bool:
        return all(member.covers(text) for member in self._members)

    def loads_torch(self, loading: Loading) -> bool:
        return any(member.loads_torch(loading) for member in self._members)

    def load(self, loading: Loading) -> Self:
        members = [member.load(loading) for member in self._members]
        return type(self)(members, self.pooling, self._made_for, self._dev, by_vote=self.by_vote)

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        if self.abilities.can_tag:
            return self.joined([member.read(sentences) for member in self._members], sentences)
        if not self.covers(Text(sentences)):
            advice = "make the vote again, with this text as its --corpus"
            raise InputError(f"this vote holds predictions for other sentences; {advice}")
        return self.joined([_on_gold_tokens(each, sentences) for each in self._members], sentences)

    def joined(self, decoders: Sequence[Decodes], sentences: Sequence[Sentence]) -> Decodes:
        if self.by_vote:
            return Pool.by_vote(decoders, self.abilities.types)
        return Pool(decoders, sentences, self.pooling)

    def starting_weights(self, folder: Path) -> NoReturn:
        advice = f"give one of its members, such as {_member_folder(folder, 0)}"
        raise InputError.at(folder, None, f"it is an ensemble; {advice}")

    def save(self, folder: Path) -> None:
        for index, member in enumerate(self._members):
            _member_folder(folder, index).mkdir(parents=True)
            member.save_as_member(_member_folder(folder, index))
        self._write_manifest(folder, self._dev)

    @property
    def why_not_portable(self) -> str | None:
        for number, member in enumerate(self._members, start=1):
            if member.why_not_portable:
                return f"its member {number} cannot be, as {member.why_not_portable}"
        return None

    def save_portable(self, folder: Path, shared: Path) -> None:
        for index, member in enumerate(self._members):
            _member_folder(folder, index).mkdir(parents=True)
            member.save_portable(_member_folder(folder, index), folder / _MEMBERS_FOLDER)
        self._write_manifest(folder, dev=[])

    def _write_manifest(self, folder: Path, dev: list[int]) -> None:
        stored = {
            "size": len(self._members),
            "vote": self.by_vote,
            "echo": self.pooling.equal_strings_weight,
            "floor": self.pooling.least_score,
            "weights": self.pooling.weights,
            "corpus": self._made_for,
            "dev": dev,
        }
        write_whole(folder / self.manifest, versioned.dumped(FORMAT_VERSION, stored))


def _on_gold_tokens(member: Model, sentences: Sequence[Sentence]) -> Decodes:
    """Read labelled text, as predictions lie on it. A model splits raw text itself, as if alone."""
    if not member.abilities.can_tag:
        return member.read(sentences)
    resplit = Resplit(sentences, member.splitter or Splitter())
    mentions = member.read(resplit.sentences).mentions()
    return FixedMentions(resplit.onto_gold(mentions), member.abilities.types)


def _pooling(stored: dict[str, Any]) -> Pooling:
    """Read how the members are pooled. Version 1 has neither a floor nor weights."""
    weights = tuple(stored.get("weights", ()))
    pooling = Pooling(stored["echo"], stored.get("floor", LEAST_SCORE), weights)
    about = "the weight of equal strings"
    check_range(about, pooling.equal_strings_weight, EQUAL_STRINGS_WEIGHT_RANGE)
    check_range("its floor", pooling.least_score, (0, 1))
    if weights and (len(weights) != stored["size"] or not all(0 < w < math.inf for w in weights)):
        raise ValueError("its weights are not one positive number for each member")
    return pooling


def _member_folder(folder: Path, index: int) -> Path:
    return folder / _MEMBERS_FOLDER / str(index + 1)


def _joint_abilities(members: Sequence[Abilities]) -> Abilities:
    types = {type_ for member in members for type_ in member.types}
    templates = [template for member in members for template in member.templates]
    lacks_costs = any(member.why_no_costs for member in members)
    return Abilities(
        tuple(sorted(types)),
        why_no_costs="one of its members takes none" if lacks_costs else None,
        takes_o_bias=all(member.takes_o_bias for member in members),
        can_tag=all(member.can_tag for member in members),
        is_slow=any(member.is_slow for member in members),
        templates=tuple(dict.fromkeys(templates)),
        libraries=tuple(sorted({name for member in members for name in member.libraries})),
    )
