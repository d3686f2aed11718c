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
    old_labels, old_columns = _places(source, shared)
    labels, columns = _places(network, shared)
    network.output.neutral.weight[columns] = source.output.neutral.weight[old_columns]
    network.output.neutral.bias[columns] = source.output.neutral.bias[old_columns]
    network.transitions[labels[:, None], labels] = source.transitions[old_labels][:, old_labels]
    if not (old.takes_costs and new.takes_costs):
        return
    for type_ in shared:
        before, after = old.types.index(type_), new.types.index(type_)
        for name in ("shift_weight", "shift_bias"):
            kept = getattr(source.output, name)[before][:, old_columns]
            getattr(network.output, name)[after][:, columns] = kept
        if new.shifts_transitions:
            kept = source.transition_shifts[before][:, old_labels[:, None], old_labels]
            network.transition_shifts[after][:, labels[:, None], labels] = kept


def _places(network: NeuralNetwork, types: list[str]) -> tuple[torch.Tensor, list[int]]:
    """Find O and each of `types` among the transitions (with the edge) and the output's columns."""
    label_types = network.structure.label_types
    labels = [0]
    for type_ in types:
        labels += np.flatnonzero(label_types == network.config.types.index(type_)).tolist()
    # The output layer may have begin and end scores after the labels' own.
    starts = range(0, network.output.neutral.out_features, len(label_types))
    return torch.tensor([*labels, -1]), [start + label for start in starts for label in labels]
