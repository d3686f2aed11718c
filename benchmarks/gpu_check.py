"""Every model on CUDA against the CPU, on the sample corpus: python -m benchmarks.gpu_check"""

import argparse
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

import hpner
from benchmarks.common import conclude, machine
from hpner.corpus.splits import Corpus
from hpner.networks.config import PRESETS
from hpner.networks.devices import choose_device, exact_lstms
from hpner.networks.features.observations import NO_FEATURE
from hpner.networks.neural.encoder import BiLstmEncoder
from hpner.system import locations
from hpner.text.sentences import Sentence
from hpner.training import feature_runs
from hpner.training.features.descent import Descent, Vectors
from hpner.training.features.kernel import Step
from hpner.training.objectives.losses import draw_costs, losses
from hpner.training.options import Options
from hpner.training.runs import Run

_HEAVY = {"streamlit", "plotly", "seqeval", "spacy", "pooch"}
_F1_GAP = 0.08  # dropout draws differ between devices, and the sample is small


def gradient(model: str, sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    """Of one batch, from the same weights and costs, with no dropout."""
    options = Options(model, rich_edges=PRESETS[model].encoder == "features" or None)
    run = Run.prepare(Corpus.open(locations.SAMPLE_CORPUS), options)
    torch.manual_seed(0)
    return (_feature_gradient if options.has_features else _neural_gradient)(run, sentences, device)


def _feature_gradient(run: Run, sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    network, examples = feature_runs.set_up(run, sentences, device)
    weights = (0.1 * torch.randn(len(network.weights))).to(device)
    network.parts(weights).nodes[NO_FEATURE] = 0
    descent = Descent(network, examples, np.ones(len(network.table.keys), np.float32))
    vectors = Vectors(weights, torch.zeros_like(weights))
    step = Step(run.options.model == "perceptron", rate=-1.0)
    descent.run(examples.text.packing, np.random.default_rng(0), step, vectors)
    return vectors.moved.cpu()


def _neural_gradient(run: Run, sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    network = run.initial_network().to(device)
    assert isinstance(network.encoder, BiLstmEncoder)
    network.encoder.config = replace(
        network.encoder.config, word_dropout=0, input_dropout=0, output_dropout=0
    )
    text, types = network.index(sentences), len(network.config.types)
    costs = draw_costs(np.random.default_rng(0), types, len(sentences), device)
    gold = network.gold_path(sentences, text.packing)
    with exact_lstms(device):
        losses(network, text.batch(np.arange(len(sentences))), [gold], costs).sum().backward()
    return torch.cat([p.grad.flatten().cpu() for p in network.parameters() if p.grad is not None])


def scores(folder: str, device: str, sentences: Sequence[Sentence]) -> dict[Any, float]:
    tagger = hpner.load(folder, device)
    cost = None if tagger.abilities.why_no_costs else {"ORG": 3.0}
    records = enumerate(tagger.tag(sentences, cost=cost, o_bias=0.25))
    return {
        (n, s["start"], s["end"], s["label"]): s["score"] for n, r in records for s in r["spans"]
    }


def compare(model: str, device: torch.device, epochs: int) -> dict[str, bool]:
    dev = hpner.read(locations.SAMPLE_CORPUS / "dev.conll")
    plain, fast = (gradient(model, dev[:32], d) for d in (torch.device("cpu"), device))
    gradient_error = float((plain - fast).norm() / plain.norm())
    f1s = []
    with tempfile.TemporaryDirectory() as folder:
        for name in ("cpu", device.type):
            start = time.perf_counter()
            tagger = hpner.train(locations.SAMPLE_CORPUS, model, epochs=epochs, device=name)
            f1s.append(hpner.score(dev, tagger.tag(dev))["overall"]["f1"] or 0.0)
            print(f"{model} on {name}: {time.perf_counter() - start:.1f} s, dev F1 {f1s[-1]:.1%}")
        tagger.save(folder)
        here, there = (scores(folder, name, dev) for name in ("cpu", device.type))
    shared = here.keys() & there.keys()
    agreement = len(shared) / max(1, len(here | there))
    score_error = max((abs(here[key] - there[key]) for key in shared), default=1.0)
    errors = f"scores within {score_error:.1e}, gradient within {gradient_error:.1e}"
    print(f"{model}: {agreement:.2%} of {len(here | there)} mentions agree, {errors}")
    return {
        f"{model}: the same gradient": gradient_error < 1e-2,
        f"{model}: trains as well": abs(f1s[0] - f1s[1]) < _F1_GAP,
        f"{model}: the same mentions and scores": agreement > 0.995 and score_error < 1e-3,
    }


def compare_distilled(device: torch.device) -> dict[str, bool]:
    """A CPU rounds its activations to 8 bits and a GPU does not, so they agree less closely."""
    dev = hpner.read(locations.SAMPLE_CORPUS / "dev.conll")
    here, there = (scores("distilled", name, dev) for name in ("cpu", device.type))
    shared = here.keys() & there.keys()
    agreement = len(shared) / len(here | there)
    error = float(np.mean([abs(here[key] - there[key]) for key in shared]))
    print(f"distilled: {agreement:.2%} of mentions agree, scores within {error:.1e} on average")
    return {"distilled: nearly the same mentions and scores": agreement > 0.97 and error < 0.02}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="cpu only tries this script out")
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--models", nargs="+", choices=PRESETS, default=PRESETS)
    arguments = parser.parse_args()
    try:
        device = choose_device(arguments.device)
    except hpner.InputError:
        sys.exit("gpu-check needs a CUDA GPU, and torch finds none on this machine.")
    print(machine(), torch.cuda.get_device_name() if device.type == "cuda" else "")
    targets = compare_distilled(device)
    for model in arguments.models:
        targets |= compare(model, device, arguments.epochs)
    conclude(targets | {f"imports none of {sorted(_HEAVY)}": not _HEAVY & set(sys.modules)})


if __name__ == "__main__":
    main()
