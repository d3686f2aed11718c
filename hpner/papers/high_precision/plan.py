"""Which models the experiments need, and training them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from hpner.decoding.costs import Costs
from hpner.networks.config import PAPERS_MODELS
from hpner.networks.storage import checkpoints
from hpner.papers.high_precision import paper
from hpner.system.workers import Workers
from hpner.training import sweep
from hpner.training.options import Scale
from hpner.training.request import Listener
from hpner.training.runs import Run

# (ℓ_tgt, ℓ_other), from mild to strict, within the ranges that the paper searched.
COST_SETTINGS = ((1.0, 0.1), (2.0, 0.01), (3.0, 0.001), (5.0, 0.01))


@dataclass(frozen=True)
class Trained:
    """The folders of the trained models. Everything but Table 1 starts from the first seed."""

    untuned: dict[str, list[Path]]  # each model's seeds
    conditioned: dict[str, Path]  # one model for all costs
    fine_tuned: dict[tuple[str, Costs], Path]
    bootstrap: Path
    run_count: int


def targets(base: Run) -> list[str]:
    """Give the paper's three types or, in a corpus without them, the three commonest."""
    if set(paper.TABLE_2_PRECISION) <= set(base.data.types):
        return list(paper.TABLE_2_PRECISION)
    counts = Counter(mention.type for sentence in base.data.train for mention in sentence.mentions)
    return [type_ for type_, _ in counts.most_common(3)]


def cost_grid(target: str) -> list[Costs]:
    return [Costs(target, *setting) for setting in COST_SETTINGS]


def train_all(base: Run, scale: Scale, out: Path, workers: Workers, listener: Listener) -> Trained:
    """Train the models from which the fine-tunes start, and then all the rest."""
    bases = {model: base.with_options(model=model, max_width=None) for model in PAPERS_MODELS}
    bases["semi-ssvm"] = bases["semi-ssvm"].with_options(max_width=paper.SEGMENT_CAP)
    plan: sweep.Plan = {}

    def planned(runs: sweep.Plan) -> list[Path]:
        plan.update(runs)
        return list(runs)

    untuned = {}
    for model, run in bases.items():
        neutral = [] if model == "crf" else [Costs(base.data.types[0])]
        untuned[model] = planned(sweep.grid(run, out / "untuned", scale.seeds, neutral))
    conditioned = {}
    for model in paper.FINE_TUNED:
        [conditioned[model]] = planned(sweep.grid(bases[model], out / "conditioned", 1))
    ensemble = out / "bootstrap-crf"
    members = planned(sweep.bootstrap(bases["crf"], ensemble, scale.members))
    sweep.check_bootstrap_folder(ensemble)
    settings = [costs for target in targets(base) for costs in cost_grid(target)]
    total = len(plan) + len(paper.FINE_TUNED) * len(settings)

    starts = {model: untuned[model][0] for model in paper.FINE_TUNED}
    first = {folder: plan[folder] for folder in starts.values()}
    if not all(sweep.is_finished(*pair) for pair in first.items()):  # or the count would dip
        sweep.carry_out(first, workers, lambda finished, _: listener(finished, total))
    fine_tunes: sweep.Plan = {}
    fine_tuned: dict[tuple[str, Costs], Path] = {}
    for model, folder in starts.items():
        run = bases[model].going_on_from(checkpoints.read(folder), scale.tuning_epochs)
        runs = sweep.grid(run, out / "fine-tuned", 1, settings)
        fine_tunes |= runs
        fine_tuned |= {(model, costs): path for costs, path in zip(settings, runs, strict=True)}
    sweep.carry_out(fine_tunes | plan, workers, listener)
    sweep.assemble(members, ensemble)
    return Trained(untuned, conditioned, fine_tuned, ensemble, total)
