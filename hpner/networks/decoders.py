"""From a network's design to its decoder. Free of torch, so that a package decodes alike."""

from collections.abc import Sequence

from hpner.decoding.decodes import Decodes
from hpner.decoding.pool import Pool, Pooling
from hpner.decoding.scoring import Scoring
from hpner.decoding.structures import Chain, SemiMarkov, Structure
from hpner.networks.config import NetworkConfig
from hpner.text.sentences import Sentence


def structure_of(config: NetworkConfig) -> Structure:
    if config.structure == "chain":
        return Chain(len(config.types))
    return SemiMarkov(len(config.types), config.max_width)


def joint_decoder(
    members: Sequence[Decodes],
    sentences: Sequence[Sentence],
    config: NetworkConfig,
    scoring: Scoring,
) -> Decodes:
    """Let several members vote, or give a lone one the evidence from equal strings."""
    if len(members) > 1:
        return Pool.by_vote(members, config.types)
    weight = scoring.equal_strings_weight
    return Pool(members, sentences, Pooling(weight)) if weight else members[0]
