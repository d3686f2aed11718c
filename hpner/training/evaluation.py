"""F1 while a network trains."""

from collections.abc import Sequence

from hpner.analysis.counts import count
from hpner.analysis.findings import judge
from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable
from hpner.models.decoding import Decoder
from hpner.models.network import Network


class Evaluator:
    """Prepares the sentences once, and scores them at whatever the weights then are."""

    def __init__(self, network: Network, sentences: Sequence[Sentence]) -> None:
        self._network = network
        self._text = network.index(sentences)
        self.gold = MentionTable.of(sentences)

    def decoder(self) -> Decoder:
        return Decoder(self._network, self._text)

    def f1(self) -> float | None:
        return count(judge(self.gold, self.decoder().mentions(scored=()))).f1
