"""Every method's settings, with what each does on dev and on test."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hpner.decoding.costs import Costs
from hpner.evaluation.measures.findings import Findings, judge
from hpner.models.settings import O_BIAS_RANGE
from hpner.networks.storage import weights
from hpner.papers.high_precision import paper
from hpner.papers.high_precision.plan import Trained, cost_grid
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence

CONDITIONED = {key: f"{name}, one model for all costs" for key, name in paper.FINE_TUNED.items()}
THRESHOLDED_SEMI_MARKOV = f"thresholded {paper.SEMI_MARKOV}"
_MOST_THRESHOLDS = 500
_BIASES = np.arange(0, O_BIAS_RANGE[1] + 0.125, 0.25).tolist()


class Setting(NamedTuple):
    """One setting of a method, with its findings for the target type."""

    label: str
    dev: Findings
    test: Findings


Methods = dict[str, list[Setting]]
Decoded = list[MentionTable]  # dev's mentions, and test's


class Splits:
    """Dev and test. `on_model` is called before each model, and may raise to stop the work."""

    def __init__(
        self, splits: Sequence[Sequence[Sentence]], device: str, on_model: Callable[[], object]
    ) -> None:
        self._splits = splits
        self._device = device
        self._on_model = on_model
        self._gold = [MentionTable.of(sentences) for sentences in splits]

    def decode(
        self, folder: Path, settings: Iterable[tuple[Costs | None, float]] = ((None, 0.0),)
    ) -> list[Decoded]:
        """Give the mentions of dev and of test, for each pair of costs and an O bias."""
        self._on_model()
        trained = weights.load(folder, self._device)
        decoders = [trained.decoder(sentences) for sentences in self._splits]
        return [[decoder.mentions(*setting) for decoder in decoders] for setting in settings]

    def setting(self, label: str, tables: Decoded, type_: str | None) -> Setting:
        pairs = zip(self._gold, tables, strict=True)
        return Setting(label, *(judge(gold, table).of_type(type_) for gold, table in pairs))

    def settings(self, labels: list[str], decoded: Iterable[Decoded], type_: str) -> list[Setting]:
        return [self.setting(*pair, type_) for pair in zip(labels, decoded, strict=True)]

    def thresholds(self, tables: Decoded, type_: str) -> list[Setting]:
        """Give a setting for no threshold, and for the scores that occur on dev."""
        scores = np.unique(tables[0].score[tables[0].type == type_])
        thresholds = [0.0, *scores[:: 1 + len(scores) // _MOST_THRESHOLDS].tolist()]
        kept = ([table.thresholded({type_: at}) for table in tables] for at in thresholds)
        return self.settings([f"threshold {at:g}" for at in thresholds], kept, type_)


def measure(trained: Trained, splits: Splits, targets: Sequence[str]) -> dict[str, Methods]:
    """Measure the paper's five methods and then ours, for each target type."""
    biased = splits.decode(trained.untuned["crf"][0], [(None, bias) for bias in _BIASES])
    [votes] = splits.decode(trained.bootstrap)
    [semi] = splits.decode(trained.untuned["semi-ssvm"][0])
    measured = {}
    for type_ in targets:
        grid = cost_grid(type_)
        methods = {
            paper.THRESHOLDED: splits.thresholds(biased[0], type_),
            paper.BOOTSTRAP: splits.thresholds(votes, type_),
            paper.O_BIAS: splits.settings([f"bias {bias:g}" for bias in _BIASES], biased, type_),
        }
        labels = [f"costs ({costs.false_target:g}, {costs.other:g})" for costs in grid]
        for model, name in paper.FINE_TUNED.items():
            decoded = [splits.decode(trained.fine_tuned[model, costs])[0] for costs in grid]
            methods[name] = splits.settings(labels, decoded, type_)
        for model, name in CONDITIONED.items():
            decoded = splits.decode(trained.conditioned[model], [(costs, 0.0) for costs in grid])
            methods[name] = splits.settings(labels, decoded, type_)
        methods[THRESHOLDED_SEMI_MARKOV] = splits.thresholds(semi, type_)
        measured[type_] = methods
    return measured
