"""Character CNN and word vectors, fixed or a transformer's, into a BiLSTM (Ma and Hovy 2016)."""

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

from hpner.networks.config import EncoderConfig, TransformerConfig, TunedConfig
from hpner.networks.neural.batches import CHARACTER_SYMBOLS, Batch, SpeltBatch

_WINDOW = 3


class Projection(nn.Module):
    """A linear map that standardizes each number first, as a few of a backbone's dwarf the rest."""

    mean: Tensor
    scale: Tensor

    def __init__(self, size: int, projected: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("scale", torch.ones(size))
        self.linear = nn.Linear(size, projected)

    @torch.no_grad()
    def standardize_on(self, vectors: Float[Tensor, "token size"]) -> None:
        self.mean.copy_(vectors.mean(dim=0))
        self.scale.copy_(1 / (vectors.std(dim=0, correction=0) + 0.01))

    def forward(self, vectors: Float[Tensor, "token size"]) -> Float[Tensor, "token projected"]:
        projected: Tensor = self.linear(torch.addcmul(-self.mean * self.scale, vectors, self.scale))
        return projected


class BiLstmEncoder(nn.Module):
    def __init__(self, config: EncoderConfig, vector_size: int) -> None:
        super().__init__()
        self.config = config
        self.size = 2 * config.hidden_size
        self.characters = nn.Embedding(CHARACTER_SYMBOLS, config.character_size)
        nn.init.normal_(self.characters.weight, std=0.3)
        self.filters = nn.Linear(_WINDOW * config.character_size, config.character_filters)
        self.projection = None
        if isinstance(config, TransformerConfig):
            self.projection = Projection(vector_size, config.projection)
            vector_size = config.projection
        # Two one-way LSTMs over text padded at the end never read padding, and are much
        # faster on a CPU than one two-way LSTM over a packed sequence.
        input_size = vector_size + config.character_filters
        self.directions = nn.ModuleList(nn.LSTM(input_size, config.hidden_size) for _ in range(2))

    def forward(self, batch: SpeltBatch) -> Float[Tensor, "token feature"]:
        vectors = self.projection(batch.vectors) if self.projection else batch.vectors
        parts = vectors, self._spelling(batch).index_select(0, batch.words)
        words = torch.cat([self._word_dropout(part) for part in parts], dim=1)
        inputs = dropout(words, self.config.input_dropout, self.training)
        states = []
        for lstm, grid, cells in zip(self.directions, batch.grid, batch.cells, strict=True):
            output, _ = lstm(inputs.index_select(0, grid.flatten()).unflatten(0, grid.shape))
            states.append(output.flatten(0, 1).index_select(0, cells))
        return dropout(torch.cat(states, dim=1), self.config.output_dropout, self.training)

    def _spelling(self, batch: SpeltBatch) -> Float[Tensor, "word filter"]:
        """Convolve the characters of all words end to end, so that no word is padded or cut."""
        buckets = self.characters.weight.index_select(0, batch.characters[:, 0])
        shapes = self.characters.weight.index_select(0, batch.characters[:, 1])
        symbols = buckets + shapes
        windows = torch.cat([symbols[:-2], symbols[1:-1], symbols[2:]], dim=1)
        responses = self.filters(windows)
        return functional.embedding_bag(batch.centres - 1, responses, batch.word_starts, mode="max")

    def _word_dropout(self, part: Float[Tensor, "token size"]) -> Float[Tensor, "token size"]:
        """Hide some tokens' whole vector or spelling, as an unknown word does."""
        if not self.training:
            return part
        return part * torch.rand_like(part[:, :1]).ge_(self.config.word_dropout)


class BareEncoder(nn.Module):
    """What stands between a fine-tuned backbone and the output layer: dropout alone."""

    def __init__(self, config: TunedConfig, vector_size: int) -> None:
        super().__init__()
        self.config = config
        self.size = vector_size

    def forward(self, batch: Batch) -> Float[Tensor, "token feature"]:
        return dropout(batch.vectors, self.config.output_dropout, self.training)


def dropout(values: Tensor, rate: float, is_training: bool) -> Tensor:
    if not is_training:
        return values
    # On a CPU, uniform draws are several times as fast as nn.Dropout's Bernoulli ones.
    return values * torch.rand_like(values).ge_(rate).div_(1 - rate)
