import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import strategies as st
from torch.testing import assert_close

from hpner.decoding.structures import Chain, SemiMarkov
from hpner.structs import Lattice, Margin, Segmentation
from hpner.structs.arrays import to_numpy
from hpner.structs.packing import ranges
from hpner.training.objectives.losses import structured_hinge
from tests.structs import oracle
from tests.structs.backends import NUMBA, TORCH, for_each, on_every_backend

STRUCTURES = {"chain": Chain(4), "semi-markov": SemiMarkov(4, 10)}


@dataclass
class Case:
    lengths: list
    max_widths: tuple
    seed: int = 0
    spread: float = 2.0
    allowed: object = None
    whole_numbers: bool = False

    def __post_init__(self):
        random, size = np.random.default_rng(self.seed), len(self.max_widths)
        self.scores = random.normal(0, self.spread, (sum(self.lengths), size))
        self.transitions = random.normal(0, 1, (size + 1, size + 1))
        if self.whole_numbers:
            self.scores, self.transitions = self.scores.round(), self.transitions.round()
        if self.allowed is not None:
            self.transitions[~self.allowed] = -math.inf
        self.costs = random.uniform(0, 4, (len(self.lengths), 2, size))
        self.spans = list(pairwise(np.cumsum([0, *self.lengths]).tolist()))

    def lattice(self, backend):
        arrays = (backend.array(a, requires_grad=True) for a in (self.scores, self.transitions))
        packing = backend.packing(self.lengths)
        return Lattice(*arrays, self.max_widths, packing, backend=backend.module)

    def distributions(self):
        for start, stop in self.spans:
            yield oracle.distribution(self.scores[start:stop], self.transitions, self.max_widths)

    def some_gold(self):
        random = np.random.default_rng(self.seed)
        possible = [[s for s, p in each.items() if p > 0] for _, each in self.distributions()]
        return [options[random.integers(len(options))] for options in possible]

    def as_path(self, segmentations, backend):
        labels, widths = np.zeros((2, len(self.scores)), dtype=np.int64)
        for (start, _), segments in zip(self.spans, segmentations, strict=True):
            for first, last, label in segments:
                labels[start + first : start + last + 1] = label
                widths[start + last] = last - first + 1
        return Segmentation(backend.array(labels), backend.array(widths))


@st.composite
def cases(draw, spreads=(0.5, 3.0, 20.0), whole_numbers=False):
    lengths = draw(st.lists(st.integers(1, 5), min_size=1, max_size=3))
    rest = draw(st.integers(0, 2**16)), draw(st.sampled_from(spreads))
    if draw(st.integers(0, 3)) == 0:
        chain = Chain(1)
        return Case([min(n, 4) for n in lengths], chain.max_widths, *rest, chain.allowed)
    max_widths = tuple(draw(st.lists(st.integers(1, 6), min_size=1, max_size=3)))
    return Case(lengths, max_widths, *rest, whole_numbers=whole_numbers)


def assert_same_path(path, expected):
    assert [column.tolist() for column in path] == [column.tolist() for column in expected]


def assert_near(array, expected, tolerance=1e-8):
    assert_close(to_numpy(array), np.array(expected), rtol=0, atol=tolerance)


def segment_marginals(lattice):
    path = lattice.best_path()
    widths = to_numpy(path.widths)
    last = np.flatnonzero(widths)
    return run_marginals(lattice, path, last - widths[last] + 1, last)


def weighted_gradients(lattice, weights):
    """Those of the log partition: by autograd or, for numpy, from the back end's expectations."""
    if lattice.packing.device is None:
        expected = lattice.backend.expectations(lattice, None)
        by_token = weights[lattice.packing.sentence, None] * expected.labels
        return by_token, np.tensordot(weights, expected.transitions, 1)
    lattice.log_partition().backward(lattice.packing.tensor(weights))
    return lattice.scores.grad, lattice.transitions.grad


def run_marginals(lattice, path, firsts, lasts):
    firsts, lengths = np.array(firsts), np.subtract(lasts, firsts) + 1
    tokens = lattice.packing.tensor(ranges(firsts, lengths))
    return lattice.run_marginals(firsts, lengths, path.take(tokens))


@for_each(cases(), Case([1], (1, 3)))
def test_the_best_path_scores_as_high_as_any(backend, case):
    lattice = case.lattice(backend)
    expected = [
        max(oracle.score(s, case.scores[a:b], case.transitions) for s in each)
        for (a, b), (_, each) in zip(case.spans, case.distributions(), strict=True)
    ]
    assert_near(lattice.score(lattice.best_path()), expected)


@for_each(cases(), Case([1], (1, 3)))
def test_the_hinge_and_its_gradient_are_those_of_the_worst_rival(backend, case):
    lattice, golds, size = case.lattice(backend), case.some_gold(), len(case.max_widths)
    losses, gradients = [], []
    for (start, stop), gold, costs in zip(case.spans, golds, case.costs, strict=True):
        potentials = case.scores[start:stop], case.transitions
        rivals = {
            s: oracle.score(s, *potentials) + oracle.cost(s, gold, costs)
            for s in oracle.segmentations(stop - start, case.max_widths)
        }
        rival = max(rivals, key=rivals.get)
        losses.append(rivals[rival] - oracle.score(gold, *potentials))
        emitted = [oracle.expected_counts({s: 1}, stop - start, size)[0] for s in (rival, gold)]
        gradients.append(np.subtract(*emitted))

    margin = Margin(case.as_path(golds, backend), backend.array(case.costs))
    hinge = structured_hinge(lattice, margin)
    assert_near(hinge, losses)
    if backend.device:
        hinge.sum().backward()
        assert_near(lattice.scores.grad, np.concatenate(gradients))


@for_each(cases(spreads=(0.5, 3.0, 20.0, 400.0)), Case([1], (1, 3)))
def test_the_log_partition_and_its_gradients_match_enumeration(backend, case):
    lattice, size = case.lattice(backend), len(case.max_widths)
    weights = np.arange(1.0, len(case.lengths) + 1)
    totals, emitted, joined = [], [], 0
    for weight, length, (total, each) in zip(
        weights, case.lengths, case.distributions(), strict=True
    ):
        by_token, by_transition = oracle.expected_counts(each, length, size)
        totals.append(total)
        emitted.append(weight * np.array(by_token))
        joined = joined + weight * np.array(by_transition)

    by_score, by_transition = weighted_gradients(lattice, weights)
    assert_near(lattice.log_partition(), totals)
    assert_near(by_score, np.concatenate(emitted))
    assert_near(by_transition, joined)


@for_each(cases(), Case([1], (1, 3)))
def test_a_runs_marginal_is_the_mass_of_the_paths_that_hold_it(backend, case):
    golds, firsts, lasts, expected = case.some_gold(), [], [], []
    for (start, _), gold, (_, each) in zip(case.spans, golds, case.distributions(), strict=True):
        for run in (gold[i : j + 1] for j in range(len(gold)) for i in range(j + 1)):
            firsts.append(start + run[0][0])
            lasts.append(start + run[-1][1])
            expected.append(sum(p for segments, p in each.items() if set(run) <= set(segments)))
    marginals = run_marginals(case.lattice(backend), case.as_path(golds, backend), firsts, lasts)
    assert_near(marginals, expected)


@for_each(cases(spreads=(0.5,), whole_numbers=True))
def test_ties_break_alike_on_every_backend(backend, case):
    assert_same_path(case.lattice(backend).best_path(), case.lattice(TORCH).best_path())


@cache  # every back end is held to the same results of the reference
def long_results(backend, structure, spread, length):
    built = STRUCTURES[structure]
    lattice = Case([length, 1, 7], built.max_widths, 1, spread, built.allowed).lattice(backend)
    gradients = weighted_gradients(lattice, np.ones(3))
    numbers = [*gradients, lattice.log_partition(), segment_marginals(lattice)]
    return lattice.best_path(), [to_numpy(each) for each in numbers]


@on_every_backend
@pytest.mark.parametrize("structure", STRUCTURES)
@pytest.mark.parametrize("spread", [1.0, 15.0, 300.0])
def test_1238_tokens_stay_finite_and_equal_to_the_reference(backend, structure, spread):
    length = 38 if backend.is_interpreted else 1238
    path, results = long_results(backend, structure, spread, length)
    expected_path, expected_results = long_results(TORCH, structure, spread, length)
    assert_same_path(path, expected_path)
    for result, expected in zip(results, expected_results, strict=True):
        assert np.isfinite(result).all()
        assert_close(result, expected, rtol=1e-7, atol=1e-6)
    assert_near(results[0].sum(axis=1), np.ones(length + 1 + 7), 1e-5)


@on_every_backend
@pytest.mark.parametrize("structure", STRUCTURES)
def test_a_sentence_decodes_alike_alone_and_in_a_batch(backend, structure):
    built = STRUCTURES[structure]
    lengths = [3, 20, 1, 6] if backend.is_interpreted else [3, 40, 1, 12]
    batch = Case(lengths, built.max_widths, allowed=built.allowed)
    together, alone = batch.lattice(backend), []
    for start, stop in batch.spans:
        case = Case([stop - start], built.max_widths)
        case.scores, case.transitions = batch.scores[start:stop], batch.transitions
        alone.append(case.lattice(backend))
    for result in (lambda x: x.best_path().labels, Lattice.log_partition, segment_marginals):
        one_by_one = np.concatenate([to_numpy(result(each)) for each in alone])
        assert_close(to_numpy(result(together)), one_by_one)


def test_threads_within_a_call_and_across_calls_change_nothing(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    built = STRUCTURES["semi-markov"]
    case = Case([9, 30, 1] * 400, built.max_widths)
    expected = segment_marginals(case.lattice(TORCH))
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(segment_marginals, [case.lattice(NUMBA) for _ in range(8)])
    for result in results:
        assert_close(result, expected)


@on_every_backend
def test_many_labels_give_what_the_reference_gives(backend):
    built = Chain(20)
    case = Case([4, 2], built.max_widths, allowed=built.allowed, whole_numbers=True)
    lattice, plain = case.lattice(backend), case.lattice(TORCH)
    assert_same_path(lattice.best_path(), plain.best_path())
    assert_close(to_numpy(segment_marginals(lattice)), to_numpy(segment_marginals(plain)))
