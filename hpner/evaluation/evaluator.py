"""Running taggers on splits, with every cache that makes a drag quick."""

import importlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hpner.corpus.splits import Corpus
from hpner.decoding.costs import Costs
from hpner.decoding.decoder import Decoder, expect_much_decoding
from hpner.decoding.decodes import Decodes
from hpner.evaluation import promise_forecast
from hpner.evaluation.dragged_mentions import DraggedMentions
from hpner.evaluation.measures.counts import Counts, count
from hpner.evaluation.measures.findings import judge
from hpner.evaluation.measures.pairing import Labelled
from hpner.evaluation.mention_cache import cached_mentions
from hpner.evaluation.outcome import Judged, Outcome
from hpner.evaluation.promises.measuring import Measurement, measure
from hpner.evaluation.splits import Split, SplitAsRead
from hpner.models.model import Loading, Model
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system import cache
from hpner.system.errors import EXPLAINED
from hpner.system.memory import give_back_freed
from hpner.text.digests import Text
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts

_O_BIASES = (-4.0, -2.0, -1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0)
_TRIAL_COST = 2.0
_SPLITS_KEPT = 16
_IMPORTING = threading.Lock()


class _Decoding(NamedTuple):
    """The settings that change what is decoded. `scored` may name the only types to score."""

    costs: Costs | None = None
    o_bias: float = 0.0
    scored: frozenset[str] | None = None


def import_torch() -> None:
    """Import torch, so that `wait_for_imports` holds other threads back meanwhile."""
    with _IMPORTING:
        importlib.import_module("torch")


def wait_for_imports() -> None:
    """Wait until torch is whole. Other libraries look into it, and fail if it is half loaded."""
    with _IMPORTING:
        pass


class Evaluator:
    """It can be shared between threads, and keeps the latest results of each step.

    A model's work goes by its identity and the text, never the labels. So a corrected label costs
    a new judging, and no decoding.
    """

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor()  # kept, as torch takes milliseconds over a new thread

        # These never see a label.
        self._corpus_reader = lru_cache(8)(_load)
        self._new_text_reader = lru_cache(2)(_load)
        self._lock_for = lru_cache(64)(lambda _model, _text: threading.Lock())
        self._decoder = lru_cache(24)(self._read)
        self._warmed = lru_cache(16)(self._warm)
        self._mentions = lru_cache(48)(self._find_mentions)
        self._dragged = DraggedMentions()
        self._mentions_by_bias = lru_cache(6)(self._decode_at_biases)
        self._learnt_share = lru_cache(64)(_learnt_share)
        self._decoded: set[Path] = set()  # as the cache names them, even where it cannot be written

        # These go by a split's whole content.
        self._known_split = lru_cache(_SPLITS_KEPT)(self._admit)
        self._judged = lru_cache(48)(self._judge)
        self._judged_in_focus = lru_cache(12)(self._judge)
        self._cut = lru_cache(16)(Judged.cut_at)
        self._counts_by_bias = lru_cache(64)(self._count_at_biases)
        self._measured = lru_cache(8)(self._measure)
        self._promised_recall = lru_cache(12)(promise_forecast.promised_recall)

    def splits(self, corpus: Corpus, names: Iterable[str] = ()) -> dict[str, Split]:
        """Give a corpus's splits, by default those to evaluate on. Each is read only once."""
        names = names or corpus.evaluation_splits
        return {name: self._known_split(Split(corpus, name)) for name in names}

    def evaluate(
        self, name: str, tagger: Tagger, split: Split, settings: Settings, focus: str | None = None
    ) -> Outcome:
        """Run a tagger on a split.

        A `focus` is several times as quick, and then only that type's findings and curve are right.
        """
        settings = tagger.settings_near(settings)
        judged = self._judged_in_focus if focus else self._judged
        decoding = _decoding_for(settings, focus)
        uncut = judged(tagger.model, split, split.as_read_by(tagger), decoding, focus)
        decoded = uncut.thresholded(tagger.settings.cutoffs)
        return Outcome(name, tagger, split, settings, settings.cutoffs, decoded, uncut.mentions)

    def evaluate_on(self, split: Split, outcome: Outcome) -> Outcome:
        """Run an outcome's tagger, at its settings, on another split."""
        return self.evaluate(outcome.name, outcome.tagger, split, outcome.settings)

    def has_decoded(self, tagger: Tagger, split: Split) -> bool:
        """Say whether a tagger's neutral mentions on a split were found before."""
        path = _cache_path(tagger.model, split.as_read_by(tagger).text)
        return path in self._decoded or path.exists()

    def side_by_side(
        self, taggers: Mapping[str, Tagger], split: Split, settings: Settings, focus: str | None
    ) -> list[Outcome]:
        """Evaluate several taggers. Those that must decode again do it at the same time."""

        def evaluate(name: str) -> Outcome:
            outcome = self.evaluate(name, taggers[name], split, settings, focus)
            outcome.findings.of_type(focus)  # both are kept, and found while others still decode
            outcome.curve(focus)
            return outcome

        each = self._threads.map if settings.moves_decoding else map
        return list(each(evaluate, taggers))

    def counts_by_o_bias(self, outcome: Outcome, type_: str | None) -> dict[float, Counts]:
        """Count at each O bias, with no threshold: the baseline of Minkov et al. (2006)."""
        tagger, split = outcome.tagger, outcome.split
        read = split.as_read_by(tagger)
        return self._counts_by_bias(tagger.model, split, read, outcome.settings.costs, type_)

    def measure(self, tagger: Tagger, split: Split, settings: Settings, name: str) -> Measurement:
        """Measure a tagger for a promise, in which `name` stands for the split."""
        split = split.original  # a promise never rests on corrections
        settings = tagger.settings_near(settings)
        decoding = _Decoding(settings.costs, settings.o_bias)
        found = self._measured(tagger, tagger.known_splitter, split, decoding, name)
        settings = replace(settings, alone=found.settings.alone)
        return replace(found, model=tagger.name, settings=settings)

    def promised_recall(
        self, on_dev: Outcome, test: Split, type_: str | None, wanted: float
    ) -> float:
        """Estimate from dev the recall that a promise on the test split would keep."""
        known = on_dev.tagger.types
        return self._promised_recall(on_dev.decoded, on_dev.split, test, known, type_, wanted)

    def learnt_share(self, tagger: Tagger, split: Split) -> float:
        """Give the share of a split's tokens that lie in the model's training sentences."""
        return self._learnt_share(tagger.model, split.as_read_by(tagger).text)

    def loaded(self, tagger: Tagger) -> Tagger:
        """Give a tagger whose model holds its weights, for new text, of which nothing is kept."""
        return replace(tagger, model=self._new_text_reader(tagger.model, Loading(for_promise=True)))

    def warm_up(
        self, taggers: Sequence[Tagger], split: Split, settings: Settings, focus: str | None
    ) -> threading.Thread:
        """Load the models and try a cost, in the background, so that no drag need wait."""
        tried = replace(settings, costs=Costs(focus, _TRIAL_COST)) if focus else settings

        def work() -> None:
            expect_much_decoding()
            with suppress(*EXPLAINED):  # the drag itself will say what is wrong
                for tagger in taggers:
                    if tagger.abilities.can_tag and not tagger.abilities.is_slow:
                        decoding = _decoding_for(tagger.settings_near(tried), focus)
                        self._warmed(tagger.model, split.as_read_by(tagger).text, decoding)

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        return thread

    def _admit(self, split: Split) -> Split:
        """Take a new split in. If an old one must go, so do the results that would keep it."""
        if self._known_split.cache_info().currsize == _SPLITS_KEPT:
            holders = self._judged, self._judged_in_focus, self._cut, self._counts_by_bias
            for each in (*holders, self._measured, self._promised_recall):
                each.cache_clear()
        return split

    def _read_once(self, model: Model, text: Text) -> Decodes:
        with self._lock_for(model, text):  # a second thread waits for the first one's reading
            return self._decoder(model, text)

    def _read(self, model: Model, text: Text) -> Decodes:
        if model.members == (model,):
            loading = Loading(may_cache=True, for_promise=True)  # any reading may be tuned on
            decoder = self._corpus_reader(model, loading).read(text.sentences)
            give_back_freed()
            return decoder
        decoders = [self._read_once(member, text) for member in model.members]
        return model.joined(decoders, text.sentences)

    def _decode(self, model: Model, text: Text, decoding: _Decoding) -> MentionTable:
        decoder = self._read_once(model, text)
        return decoder.mentions(decoding.costs, decoding.o_bias, scored=decoding.scored)

    def _dragged_mentions(self, model: Model, text: Text, decoding: _Decoding) -> MentionTable:
        key = model.identity, text.digest, decoding
        return self._dragged.get(key, lambda: self._decode(model, text, decoding))

    def _warm(self, model: Model, text: Text, decoding: _Decoding) -> None:
        decoder = self._read_once(model, text)
        if isinstance(decoder, Decoder) and decoding.costs and decoding.scored:
            decoder.expect_drag(decoding.costs.target, decoding.o_bias, decoding.scored)
        self._decode(model, text, decoding)
        give_back_freed()

    def _find_mentions(self, model: Model, text: Text, decoding: _Decoding) -> MentionTable:
        """Decode a text. The neutral mentions are kept on disk, so a first chart needs no torch."""
        if decoding.costs or decoding.o_bias or not model.abilities.can_tag:
            return self._decode(model, text, decoding)
        path = _cache_path(model, text)
        mentions = cached_mentions(path, lambda: self._decode(model, text, _Decoding()))
        self._decoded.add(path)
        return mentions

    def _decode_at_biases(
        self, model: Model, text: Text, costs: Costs | None
    ) -> dict[float, MentionTable]:
        unscored = (_Decoding(costs, bias, scored=frozenset()) for bias in _O_BIASES)
        return {each.o_bias: self._find_mentions(model, text, each) for each in unscored}

    def _judge(
        self, model: Model, split: Split, read: SplitAsRead, decoding: _Decoding, focus: str | None
    ) -> Judged:
        find = self._mentions if decoding.scored is None else self._dragged_mentions
        mentions = read.resplit.onto_gold(find(model, read.text, decoding))
        gold = split.gold
        if focus:  # no other sentence bears on its findings
            holds_it = np.zeros(len(split.sentences), dtype=bool)
            for table in (mentions, gold):
                holds_it[table.sentence[table.type == focus]] = True
            mentions = mentions.where(holds_it[mentions.sentence])
            gold = gold.where(holds_it[gold.sentence])
        # A frame asks for each threshold once, so a focus keeps none.
        return Judged(mentions, gold, split.document, Judged.cut_at if focus else self._cut)

    def _count_at_biases(
        self, model: Model, split: Split, read: SplitAsRead, costs: Costs | None, type_: str | None
    ) -> dict[float, Counts]:
        return {
            bias: count(judge(split.gold, read.resplit.onto_gold(mentions)).of_type(type_))
            for bias, mentions in self._mentions_by_bias(model, read.text, costs).items()
        }

    def _measure(
        self, tagger: Tagger, _splitter: object, split: Split, decoding: _Decoding, name: str
    ) -> Measurement:
        """Measure afresh. The splitter is in the key, as equal models may differ in it."""

        def run(sentences: Sequence[Sentence]) -> MentionTable:
            return self._mentions(tagger.model, Text(sentences), decoding)

        likely_seen = None if tagger.model.seen else split.corpus_seen()
        return measure(tagger, tagger.settings, Labelled(name, split.sentences), run, likely_seen)


def _decoding_for(settings: Settings, focus: str | None) -> _Decoding:
    scored = None
    if focus and settings.moves_decoding:
        scored = frozenset({focus, *settings.thresholds})
    return _Decoding(settings.costs, settings.o_bias, scored)


def _cache_path(model: Model, text: Text) -> Path:
    return cache.path_for("mentions", model.identity, text.digest)


def _load(model: Model, loading: Loading) -> Model:
    if model.loads_torch(loading):
        import_torch()
    return model.load(loading)


def _learnt_share(model: Model, text: Text) -> float:
    if not model.seen:
        return 0.0
    lengths = token_counts(text.sentences)
    return float(lengths[np.isin(text.hashes, model.seen.train)].sum() / lengths.sum())
