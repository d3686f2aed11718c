"""Running spaCy's entity recognizer so that its entities have scores.

It reads a token at a time, and takes the best move: to begin, go on with or end an entity, to make
one of this token alone, or none. It is trained on each move's probability, so their product ranks
entities well. A beam's marginals do not, unless it was trained with a beam.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

Key = tuple[int, int, str]  # a span's first character, its end and its type
Logits = NDArray[np.float32]


def key_of(span: "Span") -> Key:
    return span.start_char, span.end_char, span.label_


def recognize(recognizer: Any, docs: Sequence["Doc"]) -> list[dict[Key, float]]:
    """Set the entities as the recognizer would, and score each that was not there before."""
    earlier = [{key_of(entity) for entity in doc.ents} for doc in docs]
    if recognizer.cfg["beam_width"] > 1:
        beams = recognizer.predict(docs)
        recognizer.set_annotations(docs, beams)
        scores = [
            {key_of(e): marginals[e.start, e.end, e.label_] for e in doc.ents}
            for doc, marginals in zip(docs, recognizer.scored_ents(beams), strict=True)
        ]
    else:
        for type_ in sorted({type_ for keys in earlier for *_, type_ in keys}):
            recognizer.add_label(type_)  # as it does itself, for a ruler's entities
        logits = _run_greedily(recognizer, docs)
        moves = _Moves(recognizer)
        scores = [
            {key_of(entity): moves.probability(entity, rows) for entity in doc.ents}
            for doc, rows in zip(docs, logits, strict=True)
        ]
    return [
        {key: score for key, score in found.items() if key not in known}
        for found, known in zip(scores, earlier, strict=True)
    ]


def _run_greedily(recognizer: Any, docs: Sequence["Doc"]) -> list[list[Logits]]:
    """Set the entities, and give the logits of all moves at each token."""
    states = recognizer.moves.init_batch(docs)
    model = recognizer.model.predict(docs)
    logits: list[list[Logits]] = [[] for _ in docs]
    unfinished = list(range(len(docs)))
    while unfinished:
        batch = [states[number] for number in unfinished]
        rows = model.predict(batch)
        recognizer.transition_states(batch, rows)
        for number, row in zip(unfinished, rows, strict=True):
            logits[number].append(row)
        unfinished = [number for number in unfinished if not states[number].is_final()]
    recognizer.set_annotations(docs, states)
    return logits


class _Moves:
    """A recognizer's moves, whose names are BILUO tags."""

    def __init__(self, recognizer: Any) -> None:
        names = map(recognizer.moves.get_class_name, range(recognizer.moves.n_moves))
        self._numbers = {name: number for number, name in enumerate(names) if name != "U-"}
        self._beginning = [n for name, n in self._numbers.items() if name[0] == "B"]
        self._lone = [n for name, n in self._numbers.items() if name[0] in "UO"]

    def probability(self, entity: "Span", logits: Sequence[Logits]) -> float:
        """Multiply the probabilities of an entity's moves, each among those that were allowed."""
        inside, last = (self._numbers[f"{role}-{entity.label_}"] for role in "IL")
        total = 0.0
        for token in entity:
            is_last = token.i == entity.end - 1
            can_go_on = token.i + 1 < len(token.doc) and not token.nbor().is_sent_start
            if token.i == entity.start:
                taken = self._numbers[f"{'U' if is_last else 'B'}-{entity.label_}"]
                allowed = self._lone + self._beginning if can_go_on else self._lone
            else:
                taken = last if is_last else inside
                allowed = [inside, last] if can_go_on else [last]
            row = logits[token.i].astype(np.float64)
            total += row[taken] - np.logaddexp.reduce(row[allowed])
        return float(np.exp(min(total, 0.0)))
