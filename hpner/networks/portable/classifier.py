"""A Hugging Face token classifier on ONNX Runtime."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hpner.decoding.decodes import Decodes
from hpner.decoding.tag_decoder import TagDecoder
from hpner.networks.onnx_sessions import OnnxTransformer
from hpner.networks.portable.reader import Design, Files
from hpner.networks.portable.transformer import load_pieces
from hpner.text.schemes import Tag
from hpner.text.sentences import Sentence


class ClassifierReader:
    def __init__(self, design: Design, files: Files) -> None:
        self._pieces = load_pieces(design, files)
        self._transformer: Any = OnnxTransformer(files["transformer"])
        self._tags = [Tag(*tag) for tag in design["tags"]]
        self._renames = dict(design["renames"])

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        runs = [sentence.tokens for sentence in sentences]
        logits = self._pieces.read(runs, self._transformer, "first", None, None)
        return TagDecoder(np.asarray(logits), self._tags, self._renames, sentences)


def load(design: Design, files: Files) -> ClassifierReader:
    return ClassifierReader(design, files)
