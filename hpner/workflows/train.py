"""From a corpus to a trained network."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from hpner.analysis.counts import count
from hpner.analysis.findings import judge
from hpner.corpus.folders import Corpus
from hpner.corpus.sentences import Sentence, fingerprint, types_of
from hpner.corpus.table import MentionTable
from hpner.errors import InputError
from hpner.models.config import DEFAULT_EPOCHS, EncoderConfig, NetworkConfig, preset
from hpner.models.decoding import Decoder
from hpner.models.devices import choose_device
from hpner.models.network import Network
from hpner.models.transfer import transfer
from hpner.store import catalog, checkpoints
from hpner.store.card import Pass, Training, read_card
from hpner.store.checkpoints import Checkpoint
from hpner.training.loop import Recipe, Trainer
from hpner.training.temperature import fit_temperature
from hpner.workflows.pretrained import pretrained_vectors

MOST_TYPES = 100
WIDEST_SEGMENT = 100


@dataclass(frozen=True)
class Options:
    """`vectors` defaults to the shipped table, and `max_width` to the longest training mention."""

    model: str
    epochs: int = DEFAULT_EPOCHS
    seed: int = 0
    device: str = "auto"
    vectors: str | None = None
    init: str | Path | None = None
    max_width: int | None = None

    def __post_init__(self) -> None:
        is_chain = preset(self.model).structure == "chain"
        if self.epochs < 1:
            raise InputError(f"the epochs must be 1 or more, not {self.epochs}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"the seed must be from 0 to 2^63 - 1, not {self.seed}")
        if self.vectors and self.init:
            raise InputError("a model given to --init brings its own vectors; drop --vectors")
        if self.max_width is not None and is_chain:
            raise InputError(f"--max-width caps a segment, and {self.model} has no segments")
        if self.max_width is not None and not 1 <= self.max_width <= WIDEST_SEGMENT:
            raise InputError(f"--max-width must be from 1 to {WIDEST_SEGMENT}")


@dataclass(frozen=True)
class Watcher:
    """Hears the sizes of train and dev and the device, then the share done, and each pass."""

    started: Callable[[int, int, str], object] = lambda *_: None
    advanced: Callable[[float], None] = lambda _: None
    finished_pass: Callable[[Pass], object] = lambda _: None


def train(corpus: Corpus, options: Options, watcher: Watcher | None = None) -> Checkpoint:
    """The last pass is kept, since the learning rate ends at zero. Test is never read."""
    watcher = watcher or Watcher()
    device = choose_device(options.device)
    sentences, dev = corpus.train_and_dev()
    _check(corpus, sentences, dev)
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(options.seed)
        network = initial_network(sentences, options).to(device)
        watcher.started(len(sentences), len(dev), device.type)
        history = _run_passes(network, sentences, dev, options, watcher)
    if network.config.objective == "margin":
        decoder = Decoder(network, network.index(dev))
        network.temperature = fit_temperature(decoder, MentionTable.of(dev))
    init = read_card(catalog.locate(options.init)).weights if options.init else None
    record = Training(corpus.name, fingerprint(sentences), options.seed, device.type, init, history)
    return Checkpoint(network.eval(), record)


def initial_network(sentences: Sequence[Sentence], options: Options) -> Network:
    structure, objective = preset(options.model)
    longest = min(int(MentionTable.of(sentences).length.max()), WIDEST_SEGMENT)
    width = 1 if structure == "chain" else options.max_width or longest

    def config(encoder: EncoderConfig) -> NetworkConfig:
        return NetworkConfig(structure, objective, types_of(sentences), width, encoder)

    if options.init:
        source = checkpoints.load(catalog.locate(options.init), torch.device("cpu")).network
        network = Network(config(source.config.encoder), source.vectors)
        transfer(source, network)
        return network
    if options.vectors:
        return Network(config(EncoderConfig()), pretrained_vectors(options.vectors))
    return Network(config(EncoderConfig()), checkpoints.shipped_vectors())


def _check(corpus: Corpus, sentences: Sequence[Sentence], dev: Sequence[Sentence]) -> None:
    types = len(types_of(sentences))
    if not dev:
        cause = "training needs two sentences or more, so that one can be held out"
    elif not types:
        cause = "the training sentences hold no mentions, so there is nothing to learn"
    elif types > MOST_TYPES:
        cause = f"the training sentences have {types} types, and the limit is {MOST_TYPES}"
    else:
        return
    raise InputError.at(corpus.path, None, cause)


def _run_passes(
    network: Network,
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    options: Options,
    watcher: Watcher,
) -> tuple[Pass, ...]:
    start, history = time.perf_counter(), []
    trainer = Trainer(network, sentences, Recipe(options.epochs, options.seed))
    dev_text, dev_gold = network.index(dev), MentionTable.of(dev)
    for epoch in range(options.epochs):
        loss = float(trainer.run_pass(epoch, watcher.advanced))
        f1 = count(judge(dev_gold, Decoder(network, dev_text).mentions())).f1
        seconds = round(time.perf_counter() - start, 1)
        history.append(Pass(epoch + 1, seconds, round(loss, 6), f1 and round(f1, 6)))
        watcher.finished_pass(history[-1])
    return tuple(history)
