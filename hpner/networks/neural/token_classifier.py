"""Running a Hugging Face token classifier, word by word."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hpner.networks import hub
from hpner.networks.devices import choose_device
from hpner.networks.neural.word_pieces import Advance, WordPieces
from hpner.system import windows
from hpner.system.errors import on_a_gpu
from hpner.system.extras import import_transformers
from hpner.text.sentences import Sentence


class TokenClassifier:
    """A model that reads each sentence alone, and gives a word the logits of its first piece."""

    def __init__(self, source: str, revision: str | None, device: str) -> None:
        self._source = source
        chosen = choose_device(device)
        transformers = import_transformers()
        with hub.loading(source):
            model, report = transformers.AutoModelForTokenClassification.from_pretrained(
                source,
                revision=revision,
                dtype=torch.float32,
                output_loading_info=True,
                trust_remote_code=False,
            )
            self._model = model.to(chosen).eval()
            self.pieces = WordPieces.of(hub.tokenizer_of(source, revision), model.config)
        if windows.IS_WINDOWS:  # a file that stayed mapped could be neither removed nor replaced
            for tensor in [*model.parameters(), *model.buffers()]:
                tensor.data = tensor.data.clone()
        hub.check_whole(source, report["missing_keys"])
        self.labels = hub.labels_of(model.config)

    @on_a_gpu()
    @torch.no_grad()
    def logits(
        self, sentences: Sequence[Sentence], advance: Advance | None = None
    ) -> NDArray[np.float32]:
        """Give each token's logit for each label. `advance` hears the share done."""
        runs = [sentence.tokens for sentence in sentences]
        logits = self.pieces.read(runs, self._forward, "first", self._model.device, advance)
        return logits.numpy(force=True)

    def as_onnx(self) -> bytes:
        """Give the graph from pieces to their logits. The model must be on the CPU."""
        from hpner.networks.onnx_tracing import traced  # onnx takes a while to import

        return traced(self._model, self._forward, Path(self._source).name)

    def _forward(self, ids: Tensor, mask: Tensor) -> Any:
        return self._model(input_ids=ids, attention_mask=mask).logits
