"""Measuring a network's F1 while it trains."""

from collections.abc import Sequence

from hpner.decoding.decoder import Decoder
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.findings import judge
from hpner.networks.network import Network
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence


class DevScorer:
    """Dev sentences that are prepared once, and decoded at whatever the weights then are."""

    def __init__(self, network: Network, sentences: Sequence[Sentence]) -> None:
        self._network = network
        self._text = network.index(sentences)
        self.gold = MentionTable.of(sentences)

    def decoder(self) -> Decoder:
        return self._network.decoder(self._text)

    def f1(self) -> float | None:
        return count(judge(self.gold, self.decoder().mentions(scored=()))).f1
