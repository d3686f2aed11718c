"""hpner's `crf` network as it is usually written: padded batches, and pytorch-crf."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torchcrf import CRF

from hpner.networks.neural.encoder import BiLstmEncoder
from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.neural.vectors import WordVectors
from hpner.text.sentences import Sentence

_BATCH_SIZE = 10


class _Example(NamedTuple):
    words: Tensor
    characters: Tensor
    tags: Tensor


class _Tagger(nn.Module):
    def __init__(self, like: NeuralNetwork, vectors: Tensor, characters: int) -> None:
        super().__init__()
        assert isinstance(like.encoder, BiLstmEncoder)
        sizes, tags = like.encoder.config, len(like.structure.label_types)
        self.vectors = vectors
        self.characters = nn.Embedding(characters, sizes.character_size)
        self.filters = nn.Conv1d(sizes.character_size, sizes.character_filters, 3, padding=1)
        inputs = vectors.shape[1] + sizes.character_filters
        self.lstm = nn.LSTM(inputs, sizes.hidden_size, bidirectional=True)
        self.before, self.after = nn.Dropout(sizes.input_dropout), nn.Dropout(sizes.output_dropout)
        self.output, self.crf = nn.Linear(2 * sizes.hidden_size, tags), CRF(tags)

    def forward(self, batch: Sequence[_Example]) -> Tensor:
        lengths = torch.tensor([len(example.words) for example in batch])
        words, tags = pad_sequence([e.words for e in batch]), pad_sequence([e.tags for e in batch])
        characters = words.new_zeros(*words.shape, max(e.characters.shape[1] for e in batch))
        for index, example in enumerate(batch):
            tokens, letters = example.characters.shape
            characters[:tokens, index, :letters] = example.characters
        spelling = self.filters(self.characters(characters.flatten(0, 1)).transpose(1, 2))
        pooled = spelling.max(dim=2).values.view(*words.shape, -1)
        inputs = self.before(torch.cat([self.vectors[words], pooled], dim=2))
        packed, _ = self.lstm(pack_padded_sequence(inputs, lengths, enforce_sorted=False))
        scores = self.output(self.after(pad_packed_sequence(packed)[0]))
        mask = torch.arange(len(words))[:, None] < lengths
        loss: Tensor = -self.crf(scores, tags, mask, reduction="mean")
        return loss


class ConventionalTrainer:
    """It has hpner's optimizer, and its text is indexed beforehand, as hpner's is."""

    def __init__(self, like: NeuralNetwork, sentences: Sequence[Sentence]) -> None:
        words = {w: i for i, w in enumerate(dict.fromkeys(t for s in sentences for t in s.tokens))}
        letters = {letter: i + 1 for i, letter in enumerate(sorted(set("".join(words))))}
        spelt = {word: torch.tensor([letters[letter] for letter in word]) for word in words}
        labels = like.gold_path(sentences, like.index(sentences).packing).labels
        self._examples = [
            _Example(
                torch.tensor([words[token] for token in sentence.tokens]),
                pad_sequence([spelt[token] for token in sentence.tokens], batch_first=True),
                tags,
            )
            for sentence, tags in zip(
                sentences, labels.split([len(s.tokens) for s in sentences]), strict=True
            )
        ]
        assert isinstance(like.vectors, WordVectors)
        self._tagger = _Tagger(like, like.vectors(list(words)), len(letters) + 1)
        self._optimizer = torch.optim.AdamW(self._tagger.parameters(), 3e-3, fused=True)

    def run_epoch(self) -> float:
        """The mean loss of a token."""
        total = 0.0
        for indices in torch.randperm(len(self._examples)).split(_BATCH_SIZE):
            loss = self._tagger([self._examples[index] for index in indices])
            self._optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(self._tagger.parameters(), 5.0)
            self._optimizer.step()
            total += loss.item() * len(indices)
        return total / sum(len(example.words) for example in self._examples)
