"""Running a tagger on labelled text just as it will run on the user's, which has no labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from hpner.analysis.evidence import Sample, sample_of
from hpner.analysis.findings import Findings, Flags, judge
from hpner.analysis.pairing import Labelled
from hpner.analysis.recognition import recognized
from hpner.analysis.seen import RECURRING_SHARE, Hashes, Seen, hashes
from hpner.corpus.conventions import convention_of
from hpner.corpus.passages import alone
from hpner.corpus.sentences import Sentence, fingerprint
from hpner.corpus.splitter import Splitter
from hpner.corpus.table import MentionTable, token_counts
from hpner.corpus.text import Resplit
from hpner.corpus.typed import typed
from hpner.errors import InputError
from hpner.models.settings import Settings
from hpner.models.templates import missing_columns
from hpner.store.points import Evidence, Form
from hpner.workflows.models.sources import Runnable

# Gives a model's mentions in some sentences, before any threshold.
Run = Callable[[Sequence[Sentence]], MentionTable]


@dataclass(frozen=True, eq=False)
class Judged:
    """Findings, with the hash of each one's name."""

    findings: Findings
    names: Hashes

    def where(self, keep: Flags) -> "Judged":
        return Judged(self.findings.where(keep), self.names[keep])


@dataclass(frozen=True, eq=False)
class Measurement:
    """What a model did on the text that counts, in each form of it. The file's own is the first.

    `training_names` is None where they are not known.
    """

    model: str
    settings: Settings
    splitter: Splitter | None
    forms: list[Judged]
    sample: Sample
    evidence: Evidence
    training_names: Hashes | None


def of_model(
    name: str,
    model: Runnable,
    settings: Settings,
    gold: Labelled,
    run: Run,
    likely_seen: Seen | None = None,
) -> Measurement:
    """Measure a model on raw text as it splits that, and on tokens both as they are and as text.

    `likely_seen` stands in for the training text of a model that keeps no record of it.
    """
    sentences = gold.sentences
    convention = convention_of(sentences)
    has_tokens = not all(sentence.is_raw for sentence in sentences)
    splitter = model.known_splitter or (convention if has_tokens else Splitter())
    sample = _sample(gold, model.seen or likely_seen, splitter)
    settings = replace(settings, alone=settings.alone or not sample.marks_documents)

    texts: dict[Form, Sequence[Sentence]] = {"tokens": sentences} if has_tokens else {}
    if not missing_columns(model.abilities.templates, [Sentence(())]):  # it can tag raw text
        texts["rebuilt text" if has_tokens else "raw text"] = typed(sentences, convention)
    forms = []
    for text in texts.values() or [sentences]:
        split = Resplit(text, splitter)
        mentions = run(alone(split.sentences) if settings.alone else split.sentences)
        names = _names(mentions, split.sentences)
        forms.append(_judged(sentences, split.onto_gold(mentions), names, sample))

    evidence = _evidence(gold, sample, tuple(texts))
    if model.seen:
        evidence = replace(evidence, is_dev=_is_dev(sentences, sample, model.seen, splitter))
    if model.training_names is not None:
        evidence = replace(evidence, trained_on=sample.trained_on)
    return Measurement(name, settings, splitter, forms, sample, evidence, model.training_names)


def of_predictions(
    name: str,
    mentions: MentionTable,
    settings: Settings,
    gold: Labelled,
    likely_seen: Seen | None = None,
) -> Measurement:
    """Measure a system's mentions on the gold's tokens, as they stand."""
    sample = _sample(gold, likely_seen, Splitter())
    settings = replace(settings, alone=not sample.marks_documents)
    judged = _judged(gold.sentences, mentions, _names(mentions, gold.sentences), sample)
    evidence = _evidence(gold, sample, ("predictions",))
    return Measurement(name, settings, None, [judged], sample, evidence, None)


def _sample(gold: Labelled, seen: Seen | None, splitter: Splitter) -> Sample:
    is_known = recognized(gold.sentences, seen.train, splitter) if seen else None
    sample = sample_of(gold.sentences, is_known)
    if not sample.counts.any():
        cause = "the model was trained on every document here; give labelled text that it never saw"
        raise InputError.at(gold.name, None, cause)
    return sample


def _names(mentions: MentionTable, sentences: Sequence[Sentence]) -> Hashes:
    places = zip(mentions.sentence.tolist(), mentions.first, mentions.last, strict=True)
    return hashes(sentences[index].tokens[first : last + 1] for index, first, last in places)


def _judged(
    gold: Sequence[Sentence], mentions: MentionTable, names: Hashes, sample: Sample
) -> Judged:
    findings = judge(MentionTable.of(gold), mentions)
    unfound = findings.where(~findings.is_predicted).mention_keys()
    unfound_names = hashes(gold[s].tokens[first : first + size] for s, first, size, _ in unfound)
    judged = Judged(findings, np.concatenate([names, unfound_names]))
    return judged.where(sample.counts[findings.sentence])


def _evidence(gold: Labelled, sample: Sample, forms: tuple[Form, ...]) -> Evidence:
    counted = list(compress(gold.sentences, sample.counts))
    return Evidence(
        gold.name,
        fingerprint(counted),
        documents=sample.units,
        sentences=len(counted),
        trained_on=None,
        sentences_left_out=sample.in_training,
        is_dev=False,
        copies=sample.copies,
        marks_documents=sample.marks_documents,
        forms=forms,
    )


def _is_dev(sentences: Sequence[Sentence], sample: Sample, seen: Seen, splitter: Splitter) -> bool:
    """Whether more of the text chose the model than recurs in any corpus."""
    counted = list(compress(sentences, sample.counts))
    lengths = token_counts(counted)
    is_dev = recognized(counted, seen.dev, splitter)
    return bool(lengths[is_dev].sum() > RECURRING_SHARE * lengths.sum())
