"""Which models the experiments need, and training them."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from hpner.decoding.costs import Costs
from hpner.networks.config import PAPERS_MODELS
from hpner.networks.storage import checkpoints
from hpner.papers.high_precision import paper
from hpner.system.workers import Workers
from hpner.training import sweep
from hpner.training.options import Scale
from hpner.training.runs import Run
from hpner.training.sweep import Listener, Plan

# (ℓ_tgt, ℓ_other), from mild to strict, within the ranges that the paper searched.
COST_SETTINGS = ((1.0, 0.1), (2.0, 0.01), (3.0, 0.001), (5.0, 0.01))


@dataclass(frozen=True)
class Trained:
    """Checkpoint folders. Everything but Table 1 starts from the first seed."""

    untuned: dict[str, list[Path]]
    conditioned: dict[str, Path]
    fine_tuned: dict[tuple[str, Costs], Path]
    bootstrap: Path


def targets(base: Run) -> list[str]:
    """The paper's three types or, in a corpus without them, the three commonest."""
    if set(paper.TABLE_2_PRECISION) <= set(base.data.types):
        return list(paper.TABLE_2_PRECISION)
    counts = Counter(mention.type for sentence in base.data.train for mention in sentence.mentions)
    return [type_ for type_, _ in counts.most_common(3)]


def cost_grid(target: str) -> list[Costs]:
    return [Costs(target, *setting) for setting in COST_SETTINGS]


def train_all(base: Run, scale: Scale, out: Path, workers: Workers, listener: Listener) -> Trained:
    def of(model: str) -> Run:
        width = paper.SEGMENT_CAP if model == "semi-ssvm" else None
        return replace(base, options=replace(base.options, model=model, max_width=width))

    neutral, ensemble = [Costs(base.data.types[0])], out / "bootstrap-crf"
    untuned = {
        model: sweep.grid(
            of(model), out / "untuned", scale.seeds, [] if model == "crf" else neutral
        )
        for model in PAPERS_MODELS
    }
    conditioned = {
        model: sweep.grid(of(model), out / "conditioned", 1) for model in paper.FINE_TUNED
    }
    members = sweep.bootstrap(of("crf"), ensemble, scale.members)
    sweep.check_bootstrap_folder(ensemble)
    costs = [setting for target in targets(base) for setting in cost_grid(target)]
    others = {
        f: r
        for plan in (*untuned.values(), *conditioned.values(), members)
        for f, r in plan.items()
    }
    total = len(others) + len(paper.FINE_TUNED) * len(costs)

    starts = {model: next(iter(untuned[model])) for model in paper.FINE_TUNED}
    first = {folder: others[folder] for folder in starts.values()}
    if not all(sweep.is_finished(*run) for run in first.items()):  # or the count would dip
        sweep.carry_out(first, workers, lambda finished, _: listener(finished, total))
    fine_tunes: Plan = {}
    fine_tuned: dict[tuple[str, Costs], Path] = {}
    for model, folder in starts.items():
        options = replace(of(model).options, epochs=scale.tuning_epochs, vectors=None)
        plan = sweep.grid(
            Run(base.data, options, checkpoints.read(folder)), out / "fine-tuned", 1, costs
        )
        fine_tunes |= plan
        fine_tuned |= {(model, setting): path for setting, path in zip(costs, plan, strict=True)}
    sweep.carry_out(fine_tunes | others, workers, listener)
    sweep.assemble(list(members), ensemble)
    return Trained(
        {model: list(plan) for model, plan in untuned.items()},
        {model: next(iter(plan)) for model, plan in conditioned.items()},
        fine_tuned,
        ensemble,
    )
