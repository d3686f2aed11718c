"""A transformer with its tokenizer, on ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from hpner.networks.neural.runs import read_runs, runs_of
from hpner.networks.neural.small.cased_pieces import CasedPieces
from hpner.networks.neural.word_pieces import WordPieces
from hpner.networks.onnx_sessions import OnnxTransformer
from hpner.networks.portable.reader import Design, Files
from hpner.system.threads import Lock
from hpner.text.sentences import Sentence

PIECE_KINDS: dict[str, type[WordPieces]] = {"plain": WordPieces, "cased": CasedPieces}


def load_pieces(design: Design, files: Files) -> WordPieces:
    facts = dict(design["pieces"])
    kind = PIECE_KINDS[facts.pop("kind")]
    return kind(files["tokenizer"].read_text("utf-8"), **facts)


class PortableBackbone:
    """It keeps its latest answer, as an ensemble's members all ask for the same text."""

    def __init__(self, pieces: WordPieces, graph: bytes | Path, *, in_windows: bool) -> None:
        self._pieces = pieces
        self._transformer: Any = OnnxTransformer(graph)
        self._in_windows = in_windows
        self._lock = Lock()
        self._asked: object = None
        self._answer: Any = None

    def runs(self, sentences: Sequence[Sentence]) -> list[list[str]]:
        return runs_of(sentences, in_windows=self._in_windows)

    def vectors(self, sentences: Sequence[Sentence]) -> Any:
        """Give each token's vector, in the 16 bits to which `Backbone.frozen` rounds it."""
        runs = self.runs(sentences)
        with self._lock:
            if self._asked != runs:
                read = read_runs(
                    self._pieces, runs, self._transformer, None, in_windows=self._in_windows
                )
                self._answer = np.asarray(read, np.float16)
                self._asked = runs
            return self._answer


_LOADED = WeakValueDictionary[tuple[Path, Path], PortableBackbone]()


def shared_backbone(design: Design, files: Files) -> PortableBackbone:
    """Load a backbone once for all the networks on it."""
    key = files["transformer"], files["tokenizer"]
    backbone = _LOADED.get(key)
    if backbone is None:
        pieces, in_windows = load_pieces(design, files), design["reads_windows"]
        backbone = PortableBackbone(pieces, files["transformer"], in_windows=in_windows)
        _LOADED[key] = backbone
    return backbone
