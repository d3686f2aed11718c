"""Running a tagger on labelled text just as it will run on the user's, which has no labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from hpner.corpus.corrections.copies import refuse_corrected
from hpner.corpus.seen_in_training import recognized
from hpner.evaluation.measures.findings import Findings, judge
from hpner.evaluation.measures.pairing import Labelled
from hpner.evaluation.promises.evidence import Sample, sample_of
from hpner.models.point import Evidence, Form
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.networks.templates import missing_columns
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.passages import alone
from hpner.text.seen import RECURRING_SHARE, Hashes, Seen, hashes
from hpner.text.sentences import Sentence, fingerprint
from hpner.text.splitting.conventions import convention_of
from hpner.text.splitting.raw import Resplit
from hpner.text.splitting.splitter import Splitter
from hpner.text.splitting.typed import typed
from hpner.text.tokens import Mask, token_counts

# Gives a model's mentions in some sentences, before any threshold.
Run = Callable[[Sequence[Sentence]], MentionTable]


@dataclass(frozen=True, eq=False)
class NamedFindings:
    """Findings, with the hash of each one's name."""

    findings: Findings
    names: Hashes

    def where(self, keep: Mask) -> "NamedFindings":
        return NamedFindings(self.findings.where(keep), self.names[keep])


@dataclass(frozen=True, eq=False)
class Measurement:
    """What a model did on the text that counts, in each form of it. The file's own is the first.

    `training_names` is None where they are not known.
    """

    model: str
    settings: Settings
    splitter: Splitter | None
    forms: list[NamedFindings]
    sample: Sample
    evidence: Evidence
    training_names: Hashes | None


def measure(
    tagger: Tagger, settings: Settings, gold: Labelled, run: Run, likely_seen: Seen | None = None
) -> Measurement:
    """Measure a tagger on each form of a text in which its promise must hold.

    `likely_seen` stands in for the training text of a model that keeps no record of it.
    """
    refuse_corrected(gold.name, gold.sentences)
    model = tagger.model
    splitter, texts = _forms(tagger, gold.sentences)
    recognizing = splitter or Splitter()
    sample = _sample(gold, model.seen or likely_seen, recognizing)
    settings = replace(settings, alone=settings.alone or not sample.marks_documents)

    forms = []
    for text in texts.values() or [gold.sentences]:
        split = Resplit(text, splitter)
        mentions = run(alone(split.sentences) if settings.alone else split.sentences)
        names = _names(mentions, split.sentences)
        forms.append(_named_findings(gold.sentences, split.onto_gold(mentions), names, sample))

    evidence = _evidence(gold, sample, tuple(texts))
    if model.seen:
        is_dev = _is_dev(gold.sentences, sample, model.seen, recognizing)
        evidence = replace(evidence, is_dev=is_dev)
    names_seen = model.training_names
    if names_seen is not None:
        evidence = replace(evidence, trained_on=sample.trained_on)
    return Measurement(tagger.name, settings, splitter, forms, sample, evidence, names_seen)


def _forms(
    tagger: Tagger, sentences: Sequence[Sentence]
) -> tuple[Splitter | None, dict[Form, Sequence[Sentence]]]:
    """Choose the splitter, and the forms: raw text, or tokens both as they are and as text."""
    if not tagger.abilities.can_tag:
        return None, {"predictions": sentences}
    convention = convention_of(sentences)
    has_tokens = not all(sentence.is_raw for sentence in sentences)
    texts: dict[Form, Sequence[Sentence]] = {"tokens": sentences} if has_tokens else {}
    can_tag_raw_text = not missing_columns(tagger.abilities.templates, [Sentence(())])
    if can_tag_raw_text:
        texts["rebuilt text" if has_tokens else "raw text"] = typed(sentences, convention)
    return tagger.known_splitter or (convention if has_tokens else Splitter()), texts


def _sample(gold: Labelled, seen: Seen | None, splitter: Splitter) -> Sample:
    is_known = recognized(gold.sentences, seen.train, splitter) if seen else None
    sample = sample_of(gold.sentences, is_known)
    if not sample.counts.any():
        cause = "the model was trained on every document here; give labelled text that it never saw"
        raise InputError.at(gold.name, None, cause)
    return sample


def _names(mentions: MentionTable, sentences: Sequence[Sentence]) -> Hashes:
    places = zip(mentions.sentence.tolist(), mentions.first, mentions.last, strict=True)
    names = hashes(sentences[index].tokens[first : last + 1] for index, first, last in places)
    names[mentions.is_invented] = hashes([each] for each in mentions.strings[mentions.is_invented])
    return names


def _named_findings(
    gold: Sequence[Sentence], mentions: MentionTable, names: Hashes, sample: Sample
) -> NamedFindings:
    findings = sample.with_stand_ins(judge(MentionTable.of(gold), mentions))
    unfound_names = hashes(findings.where(~findings.is_predicted).names(gold))
    named = NamedFindings(findings, np.concatenate([names, unfound_names]))
    return named.where(sample.counts[findings.sentence])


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
    """Say whether more of the text chose the model than recurs in any corpus."""
    counted = list(compress(sentences, sample.counts))
    lengths = token_counts(counted)
    is_dev = recognized(counted, seen.dev, splitter)
    return bool(lengths[is_dev].sum() > RECURRING_SHARE * lengths.sum())
