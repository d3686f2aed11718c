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

CONDITIONED = {
    model: f"{name}, one model for all costs" for model, name in paper.FINE_TUNED.items()
}
THRESHOLDED_SEMI_MARKOV = f"thresholded {paper.SEMI_MARKOV}"
_MOST_THRESHOLDS = 500
_BIASES = np.arange(0, O_BIAS_RANGE[1] + 0.125, 0.25).tolist()


class Setting(NamedTuple):
    """The findings are those of the target type."""

    label: str
    dev: Findings
    test: Findings


Methods = dict[str, list[Setting]]


class Splits:
    """Dev and test. `beat` is called at each model, and may raise to stop the work."""

    def __init__(
        self,
        dev: Sequence[Sentence],
        test: Sequence[Sentence],
        device: str,
        beat: Callable[[], object],
    ) -> None:
        self.sentences, self._device, self._beat = (dev, test), device, beat
        self._gold = [MentionTable.of(sentences) for sentences in self.sentences]

    def decode(
        self, folder: Path, settings: Iterable[tuple[Costs | None, float]] = ((None, 0.0),)
    ) -> list[list[MentionTable]]:
        """For each (costs, O bias), the mentions of dev and of test."""
        self._beat()
        trained = weights.load(folder, self._device)
        decoders = [trained.decoder(sentences) for sentences in self.sentences]
        return [[decoder.mentions(*setting) for decoder in decoders] for setting in settings]

    def setting(self, label: str, tables: Iterable[MentionTable], type_: str | None) -> Setting:
        pairs = zip(self._gold, tables, strict=True)
        return Setting(label, *(judge(gold, table).of_type(type_) for gold, table in pairs))

    def thresholds(self, tables: list[MentionTable], type_: str) -> list[Setting]:
        """At the scores that occur on dev."""
        scores = np.unique(tables[0].score[tables[0].type == type_])
        return [
            self.setting(f"threshold {t:g}", (x.thresholded({type_: t}) for x in tables), type_)
            for t in [0.0, *scores[:: 1 + len(scores) // _MOST_THRESHOLDS].tolist()]
        ]


def measure(trained: Trained, splits: Splits, targets: Sequence[str]) -> dict[str, Methods]:
    """For each target type, the paper's five methods and then ours."""
    biased = splits.decode(trained.untuned["crf"][0], [(None, bias) for bias in _BIASES])
    [votes] = splits.decode(trained.bootstrap)
    [semi] = splits.decode(trained.untuned["semi-ssvm"][0])
    measured = {}
    for type_ in targets:
        grid = cost_grid(type_)
        labels = [f"costs ({costs.false_target:g}, {costs.other:g})" for costs in grid]
        by_costs = {
            name: [splits.decode(trained.fine_tuned[model, costs])[0] for costs in grid]
            for model, name in paper.FINE_TUNED.items()
        } | {
            name: splits.decode(trained.conditioned[model], [(costs, 0.0) for costs in grid])
            for model, name in CONDITIONED.items()
        }
        measured[type_] = {
            paper.THRESHOLDED: splits.thresholds(biased[0], type_),
            paper.BOOTSTRAP: splits.thresholds(votes, type_),
            paper.O_BIAS: [
                splits.setting(f"bias {bias:g}", tables, type_)
                for bias, tables in zip(_BIASES, biased, strict=True)
            ],
            **{
                name: [splits.setting(*pair, type_) for pair in zip(labels, each, strict=True)]
                for name, each in by_costs.items()
            },
            THRESHOLDED_SEMI_MARKOV: splits.thresholds(semi, type_),
        }
    return measured
