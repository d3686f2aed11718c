"""What a run needs before and after its passes when its network has a backbone."""

from collections.abc import Callable

import torch

from hpner.networks.neural import vector_cache
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.network import NeuralNetwork
from hpner.text.passages import chunks
from hpner.training.runs import Run

_READING_SHARE = 0.8  # of a run's time on a CPU
_SAMPLE_SENTENCES = 200


def set_up(
    network: NeuralNetwork,
    run: Run,
    advance: Callable[[float], None],
    note: Callable[[str], object],
) -> Callable[[float], None]:
    """Returns what should hear the share of the passes that is done."""
    backbone, device, data, before = network.vectors, network.device, run.data, 0.0
    if not isinstance(backbone, Backbone):
        return advance
    parts = [*chunks(data.train), *chunks(data.dev)]
    if run.options.fine_tune:
        network.tuned = backbone.build(device, torch.float32)
        with torch.no_grad():
            sample = backbone.read(network.tuned, data.train[:_SAMPLE_SENTENCES])
    else:
        vector_cache.check_room(backbone, parts, device)
        if missing := vector_cache.missing(backbone, parts):
            note(f"{backbone.origin} reads the corpus once, and later runs reuse its vectors")
            before = _READING_SHARE
            vector_cache.fill(backbone, missing, device, lambda share: advance(before * share))
        network.cache = vector_cache.cached
        sample = next(vector_cache.cached(backbone, parts, device))
    if network.encoder.projection and not run.init:
        network.encoder.projection.standardize_on(sample.float())
    return lambda share: advance(before + (1 - before) * share)


def finish(network: NeuralNetwork) -> None:
    """A fine-tuned backbone is from now on a frozen one. What the network tags is not cached."""
    if network.tuned and isinstance(network.vectors, Backbone):
        network.vectors = network.vectors.with_weights_of(network.tuned)
    network.tuned = network.cache = None
