"""Inference by listing every segmentation. It shares no code with hpner."""

import math
from itertools import pairwise


def segmentations(length, max_widths, start=0):
    """Each is a tuple of (first, last, label)."""
    if start == length:
        yield ()
        return
    for label, cap in enumerate(max_widths):
        for stop in range(start + 1, min(start + cap, length) + 1):
            for rest in segmentations(length, max_widths, stop):
                yield ((start, stop - 1, label), *rest)


def score(
    segments, scores, transitions, edge=lambda token, source, target: 0, bonus=lambda segment: 0
):
    labels = [-1, *(label for _, _, label in segments), -1]
    joins = sum(transitions[labels[i]][labels[i + 1]] for i in range(len(labels) - 1))
    joins += sum(edge(after[0], before[2], after[2]) for before, after in pairwise(segments))
    joins += sum(map(bonus, segments))
    return joins + sum(scores[t][label] for a, b, label in segments for t in range(a, b + 1))


def cost(segments, gold, costs):
    false = sum(costs[0][segment[2]] for segment in segments if segment not in gold)
    return false + sum(costs[1][segment[2]] for segment in gold if segment not in segments)


def distribution(scores, transitions, max_widths, *edge):
    """The log partition, and the probability of every segmentation."""
    scored = {
        s: score(s, scores, transitions, *edge) for s in segmentations(len(scores), max_widths)
    }
    top = max(scored.values())
    log_partition = top + math.log(sum(math.exp(value - top) for value in scored.values()))
    return log_partition, {s: math.exp(value - log_partition) for s, value in scored.items()}


def expected_counts(probabilities, length, labels):
    """The log partition's gradients with respect to the scores and the transitions."""
    emitted = [[0.0] * labels for _ in range(length)]
    joined = [[0.0] * (labels + 1) for _ in range(labels + 1)]
    for segments, probability in probabilities.items():
        previous = -1
        for first, last, label in segments:
            for token in range(first, last + 1):
                emitted[token][label] += probability
            joined[previous][label] += probability
            previous = label
        joined[previous][-1] += probability
    return emitted, joined
