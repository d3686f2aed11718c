"""What a pipeline's components find: entities, and groups of spans."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hpner.models.pipelines.recognizer import Key, key_of, recognize

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_RUNNING = threading.Lock()  # a pipeline may add to its own labels as it runs


def types_of(pipeline: "Language") -> tuple[str, ...]:
    from spacy.pipeline import EntityRecognizer, EntityRuler, SpanCategorizer, SpanRuler

    finders = (EntityRecognizer, EntityRuler, SpanCategorizer, SpanRuler)
    labels = {label for part in _parts(pipeline, finders) for label in part.labels}
    return tuple(sorted(labels - {""}))


def has_scores(pipeline: "Language") -> bool:
    from spacy.pipeline import EntityRecognizer, SpanCategorizer

    return bool(_parts(pipeline, (EntityRecognizer, SpanCategorizer)))


def scored_spans(pipeline: "Language", docs: list["Doc"]) -> list[dict[Key, float]]:
    """Run the components in turn, and give each document's spans. What a rule found scores 1."""
    from spacy.pipeline import EntityRecognizer, SpanCategorizer, SpanRuler

    recognized: list[dict[Key, float]] = [{} for _ in docs]
    with _RUNNING:
        for _, part in pipeline.pipeline:
            if isinstance(part, EntityRecognizer):
                for scores, new in zip(recognized, recognize(part, docs), strict=True):
                    scores.update(new)
            else:
                docs = list(part.pipe(docs) if hasattr(part, "pipe") else map(part, docs))
    groups = [part.key for part in _parts(pipeline, (SpanCategorizer, SpanRuler))]
    return [_spans(doc, scores, groups) for doc, scores in zip(docs, recognized, strict=True)]


def _spans(doc: "Doc", recognized: dict[Key, float], groups: Sequence[str]) -> dict[Key, float]:
    spans = {key: recognized.get(key, 1.0) for key in map(key_of, doc.ents)}
    for group in (doc.spans[name] for name in groups if name in doc.spans):
        scores = list(group.attrs.get("scores", ()))
        scores += [1.0] * (len(group) - len(scores))
        for key, score in zip(map(key_of, group), scores, strict=False):
            spans[key] = max(float(score), spans.get(key, 0.0))
    return spans


def _parts(pipeline: "Language", kinds: tuple[type, ...]) -> list[Any]:
    return [part for _, part in pipeline.pipeline if isinstance(part, kinds)]
