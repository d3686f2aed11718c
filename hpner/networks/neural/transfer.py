"""Starting a network from another, which may have other types or another structure."""

import numpy as np
import torch

from hpner.networks.neural.network import NeuralNetwork


@torch.no_grad()
def transfer(source: NeuralNetwork, network: NeuralNetwork) -> None:
    """Copy the encoder and, if both score paths alike, all that concerns their shared types."""
    network.encoder.load_state_dict(source.encoder.state_dict())
    old, new = source.config, network.config
    if (old.structure, old.objective) != (new.structure, new.objective):
        return
    shared = [type_ for type_ in new.types if type_ in old.types]
    was, now = _labels(source, shared), _labels(network, shared)
    was_edge, now_edge = torch.tensor([*was, -1]), torch.tensor([*now, -1])
    was, now = _columns(source, was), _columns(network, now)
    network.output.neutral.weight[now] = source.output.neutral.weight[was]
    network.output.neutral.bias[now] = source.output.neutral.bias[was]
    network.transitions[now_edge[:, None], now_edge] = source.transitions[was_edge][:, was_edge]
    if not (old.takes_costs and new.takes_costs):
        return
    for type_ in shared:
        before, after = old.types.index(type_), new.types.index(type_)
        network.output.shift_weight[after][:, now] = source.output.shift_weight[before][:, was]
        network.output.shift_bias[after][:, now] = source.output.shift_bias[before][:, was]
        if new.shifts_transitions:
            kept = source.transition_shifts[before][:, was_edge][:, :, was_edge]
            network.transition_shifts[after][:, now_edge[:, None], now_edge] = kept


def _labels(network: NeuralNetwork, types: list[str]) -> list[int]:
    """O, then the labels of each of `types`."""
    label_types, names = network.structure.label_types, network.config.types
    return [0, *(int(i) for t in types for i in np.flatnonzero(label_types == names.index(t)))]


def _columns(network: NeuralNetwork, labels: list[int]) -> list[int]:
    """Of the output layer, which may have begin and end scores after the labels' own."""
    starts = range(0, network.output.neutral.out_features, len(network.structure.label_types))
    return [start + label for start in starts for label in labels]
