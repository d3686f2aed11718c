"""Inference beside pytorch-crf and torch-struct: python -m benchmarks.peers [--device cuda]"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.testing import assert_close
from torch_struct import MaxSemiring, SemiMarkov
from torchcrf import CRF

from benchmarks.common import conclude, machine
from hpner.networks.devices import choose_device
from hpner.structs import Lattice, Packing, Segmentation
from hpner.training.objectives.losses import negative_log_likelihood

SENTENCES, TOKENS, TAGS = 32, 30, 17
SEGMENT_LABELS, WIDEST = 5, 7
# For each of the four tasks. torch-struct's parallel scan is made for a GPU, and slow on a CPU.
LEAST_SPEED_UPS = {"cpu": (15, 5, 500, 500), "cuda": (10, 10, 2, 2)}
_ROUNDS, _SECONDS_A_ROUND = 3, 0.3

Task = Callable[[], Any]


def seconds(task: Task, device: torch.device) -> float:
    start, calls = time.perf_counter(), 0
    while not calls or time.perf_counter() - start < _SECONDS_A_ROUND:
        task()
        calls += 1
        if device.type == "cuda":
            torch.cuda.synchronize()
    return (time.perf_counter() - start) / calls


def speed_up(name: str, ours: Task, theirs: Task, device: torch.device) -> float:
    """The two take turns, after a first call of each whose results must agree."""
    assert_close(ours(), theirs(), rtol=1e-3, atol=1e-3)
    rounds = [(seconds(ours, device), seconds(theirs, device)) for _ in range(_ROUNDS)]
    our_time, their_time = map(statistics.median, zip(*rounds, strict=True))
    ratio = float(their_time / our_time)
    print(f"{name}: {1e3 * our_time:.3f} ms against {1e3 * their_time:.1f} ms, {ratio:.1f} times")
    return ratio


def packing(device: torch.device) -> Packing:
    return Packing(np.full(SENTENCES, TOKENS), device)


def chain(device: torch.device) -> dict[str, float]:
    """Every transition is allowed, so hpner gains nothing from passing over forbidden ones."""
    crf = CRF(TAGS, batch_first=True).to(device)
    scores = torch.randn(SENTENCES, TOKENS, TAGS, device=device, requires_grad=True)
    tags = torch.randint(TAGS, (SENTENCES, TOKENS), device=device)
    joined = torch.zeros(TAGS + 1, TAGS + 1, device=device)
    joined[:-1, :-1], joined[-1, :-1], joined[:-1, -1] = (
        parameter.detach()
        for parameter in (crf.transitions, crf.start_transitions, crf.end_transitions)
    )
    joined.requires_grad_()

    def lattice() -> Lattice:
        return Lattice(scores.flatten(0, 1), joined, (1,) * TAGS, packing(device))

    def our_loss() -> tuple[Tensor, ...]:
        gold = Segmentation(tags.flatten(), torch.ones_like(tags).flatten())
        loss = negative_log_likelihood(lattice(), gold).sum()
        by_score, by_transition = torch.autograd.grad(loss, [scores, joined])
        return loss, by_score, by_transition[:-1, :-1]

    def their_loss() -> tuple[Tensor, ...]:
        loss = -crf(scores, tags)
        inputs = [scores, crf.transitions, crf.start_transitions, crf.end_transitions]
        return loss, *torch.autograd.grad(loss, inputs)[:2]

    @torch.no_grad()
    def our_paths() -> Any:
        return lattice().best_path().labels.view(SENTENCES, TOKENS).tolist()

    their_paths = torch.no_grad()(lambda: crf.decode(scores))
    return {
        "chain decoding": speed_up("chain decoding", our_paths, their_paths, device),
        "chain loss": speed_up("chain loss with gradient", our_loss, their_loss, device),
    }


def semi_markov(device: torch.device) -> dict[str, float]:
    """torch-struct's table of segment scores is built off the clock."""
    size = SEGMENT_LABELS
    scores = torch.randn(SENTENCES, TOKENS, size, device=device)
    transitions = torch.randn(size + 1, size + 1, device=device)
    # Its first segment follows any label, where ours follows the sentence's start.
    table = torch.full((SENTENCES, TOKENS, WIDEST + 1, size, size), -1e5, device=device)
    for first in range(TOKENS):
        for width in range(1, min(WIDEST, TOKENS - first) + 1):
            segment = scores[:, first : first + width].sum(dim=1)
            segment += transitions[:-1, -1] * (first + width == TOKENS)
            if first:
                table[:, first, width] = segment[:, :, None] + transitions[:-1, :-1].T
            else:
                table[:, first, width, :, 0] = segment + transitions[-1, :-1]
    start, widths = (torch.arange(n, device=device) for n in (TOKENS, WIDEST + 1))
    token = start[:, None, None]
    covers = ((start[:, None] <= token) & (token < start[:, None] + widths)).float()

    def by_token(struct: Any) -> Tensor:
        return torch.einsum("tsw,bswlp->btl", covers, struct.marginals(table).detach())

    def lattice(token_scores: Tensor) -> Lattice:
        return Lattice(token_scores.flatten(0, 1), transitions, (WIDEST,) * size, packing(device))

    def our_marginals() -> Tensor:
        leaf = scores.detach().requires_grad_()
        return torch.autograd.grad(lattice(leaf).log_partition().sum(), leaf)[0]

    tasks: dict[str, tuple[Task, Task]] = {
        "semi-Markov best path": (
            lambda: lattice(scores).best_path().labels,
            lambda: by_token(SemiMarkov(MaxSemiring)).argmax(dim=2).flatten(),
        ),
        "semi-Markov marginals": (our_marginals, lambda: by_token(SemiMarkov())),
    }
    return {name: speed_up(name, *pair, device) for name, pair in tasks.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = choose_device(parser.parse_args().device)
    print(machine(), device)
    torch.manual_seed(0)
    found = chain(device) | semi_markov(device)
    targets = zip(found.items(), LEAST_SPEED_UPS[device.type], strict=True)
    conclude({f"{name}: {least} times": ratio >= least for (name, ratio), least in targets})


if __name__ == "__main__":
    main()
