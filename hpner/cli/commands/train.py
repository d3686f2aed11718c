"""`hpner train`."""

from typing import Annotated

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.output import say, watching
from hpner.corpus.splits import Corpus
from hpner.networks.config import PRESETS
from hpner.training.options import BEST, BEST_MEMBERS, DEFAULT_FOR_COMMAND, options_for
from hpner.training.request import Request, goal_for

_MODELS = "|".join([BEST, *PRESETS])


def train(
    corpus: options.CorpusPath,
    *,
    out: options.Out,
    model: Annotated[str, options.option("What to train.", _MODELS)] = DEFAULT_FOR_COMMAND,
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    max_width: options.MaxWidth = None,
    costs: option_groups.GivenCosts,
    overwrite: options.Overwrite = False,
    method: option_groups.Method,
    features: option_groups.Features,
    reading: option_groups.Reading,
) -> None:
    """Train a model, and save it as a checkpoint. Run it again to go on after a stop."""
    given = method | features | {"max_width": max_width, "costs": costs}
    chosen = options_for(model, epochs=epochs, seed=seed, device=device, **given)
    request = Request(goal_for(model), Corpus.open(corpus, reading), chosen, out, overwrite)

    from hpner.training.train import train

    if request.goal == "best":
        source = chosen.backbone or chosen.vectors or chosen.init
        say(f"The best recipe is {BEST_MEMBERS} seeds of {chosen.model} on {source}")
    with watching(f"Training {model}", shows_sizes=True) as watcher:
        train(request, watcher)
    say(f"Saved to {out}")
