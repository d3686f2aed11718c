"""The one way to train: a model, the best recipe, a bootstrap ensemble or a distilled student."""

from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.kinds.ensemble import Ensemble
from hpner.models.model import Model
from hpner.training import distillation, duration, ensembles, one_model, sweep
from hpner.training.request import Request, Watcher
from hpner.training.runs import Run


def train(request: Request, watcher: Watcher | None = None) -> Model:
    """Train what is asked for, going on from where the same request stopped in its folder."""
    goal, out = request.goal, request.out
    if goal == "best" and request.keeps_finished and out and (out / Ensemble.manifest).exists():
        return Ensemble.open(out)

    watcher = watcher or Watcher()
    run = Run.prepare(request.corpus, request.options, is_student=goal == "student")
    watcher.prepared(len(run.data.train), len(run.data.dev))
    if request.keeps_finished and goal == "model" and out and sweep.is_finished(out, run):
        return Checkpoint.open(out)
    if goal == "model" and run.has_backbone:
        watcher.noted(duration.worded(sum(duration.estimate(run))))
    if out is None:
        assert goal == "model", "the others save as they go"
        trained = one_model.train_networks(run, watcher)
        return Checkpoint(trained.pack().card, None, trained)
    match goal:
        case "best":
            return ensembles.train_best(request, run, out, watcher)
        case "bootstrap":
            return ensembles.train_bootstrap(request, run, out, watcher)
        case "student":
            return distillation.distill(request, run, out, watcher)
        case "model":
            return one_model.train_into(out, run, watcher, overwrite=request.overwrite)
