import numpy as np
import torch

from hpner.structs import Edges, Lattice, Margin, Packing, Segmentation
from hpner.training.objectives.losses import softmax_margin, structured_hinge
from tests.structs import oracle
from tests.structs.backends import for_each
from tests.structs.test_lattice import assert_near, cases, segment_marginals


class Enriched:
    """A case whose ends are cut at random, with two columns of edge scores, and with bounds."""

    def __init__(self, case, backend):
        random, size = np.random.default_rng(case.seed), len(case.max_widths)
        self.case, self.backend = case, backend
        self.is_cut = random.random((len(case.lengths), 2)) < 0.5
        self.edges = random.normal(0, 2, (len(case.scores), 2))
        self.columns = random.integers(-1, 2, (size, size))
        self.bounds = random.normal(0, 2, (len(case.scores), 2, size))
        arrays = case.scores, case.transitions, self.edges, self.bounds
        self.inputs = [backend.array(a, requires_grad=True) for a in arrays]

    def lattice(self, scores, transitions, edges, bounds):
        packing = self.backend.packing(self.case.lengths, self.is_cut)
        edges = Edges(edges, packing.tensor(self.columns))
        return Lattice(
            scores, transitions, self.case.max_widths, packing, edges, bounds, self.backend.module
        )

    def distributions(self):
        for (start, stop), (is_open, stays_open) in zip(self.case.spans, self.is_cut, strict=True):
            transitions = self.case.transitions.copy()
            transitions[-1] = 0 if is_open else transitions[-1]
            transitions[:, -1] = 0 if stays_open else transitions[:, -1]

            def edge(token, source, target, start=start):
                column = self.columns[source, target]
                return self.edges[start + token, column] if column >= 0 else 0

            def bonus(segment, bounds=self.bounds[start:stop]):
                first, last, label = segment
                return bounds[first, 0, label] + bounds[last, 1, label]

            scores = self.case.scores[start:stop]
            yield oracle.distribution(scores, transitions, self.case.max_widths, edge, bonus)

    def margin(self):
        costs = self.backend.array(self.case.costs)
        return Margin(self.case.as_path(self.case.some_gold(), self.backend), costs)


@for_each(cases())
def test_partitions_best_paths_and_marginals_match_enumeration(backend, case):
    rich = Enriched(case, backend)
    lattice, totals, tops, marginals = rich.lattice(*rich.inputs), [], [], []
    for total, each in rich.distributions():
        best = max(each, key=each.get)
        totals.append(total)
        tops.append(total + np.log(each[best]))
        marginals += [sum(p for path, p in each.items() if segment in path) for segment in best]
    assert_near(lattice.log_partition(), totals)
    assert_near(lattice.score(lattice.best_path()), tops)
    assert_near(segment_marginals(lattice), marginals)


@for_each(cases())
def test_softmax_margin_and_the_hinge_match_enumeration(backend, case):
    rich, soft, hard = Enriched(case, backend), [], []
    for (_, each), gold, costs in zip(
        rich.distributions(), case.some_gold(), case.costs, strict=True
    ):
        raised = [
            p * np.exp(oracle.cost(path, gold, costs)) / each[gold] for path, p in each.items()
        ]
        soft.append(np.log(sum(raised)))
        hard.append(np.log(max(raised)))
    assert_near(softmax_margin(rich.lattice(*rich.inputs), rich.margin()), soft)
    assert_near(structured_hinge(rich.lattice(*rich.inputs), rich.margin()), hard)


@for_each(cases(spreads=(1.0,)), share=0.2, needs_gradients=True)
def test_gradients_match_finite_differences(backend, case):
    rich = Enriched(case, backend)
    path, margin = rich.lattice(*rich.inputs).best_path(), rich.margin()

    def loss(*inputs):
        lattice = rich.lattice(*inputs)
        return lattice.log_partition() - lattice.score(path) + softmax_margin(lattice, margin)

    assert torch.autograd.gradcheck(loss, rich.inputs, fast_mode=True, nondet_tol=1e-9)


def test_a_segment_that_crosses_a_cut_becomes_two():
    whole = Packing(np.array([5, 2]), torch.device("cpu"))
    pieces = whole.cut_before(np.array([0, 0, 1, 0, 0, 1, 0], dtype=bool))
    gold = Segmentation(torch.tensor([0, 1, 1, 1, 1, 2, 2]), torch.tensor([1, 0, 0, 0, 4, 0, 2]))
    assert pieces.lengths.tolist() == [2, 3, 2]
    assert pieces.is_cut.tolist() == [[False, True], [True, False], [False, False]]
    assert gold.within(pieces).widths.tolist() == [1, 1, 0, 0, 3, 0, 2]
