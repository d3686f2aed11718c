"""The text on which a package is checked: given, or the tuning text, or else the sample."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hpner.corpus import catalog
from hpner.corpus.files import read_file
from hpner.corpus.splits import Corpus
from hpner.corpus.unlabelled import read_unlabelled, text_files
from hpner.models.point import Evidence
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.passages import passages
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import whole_text
from hpner.text.splitting.typed import typed

MOST_TOKENS = 50_000
MOST_TOKENS_IF_SLOW = 10_000


class CheckText(NamedTuple):
    """Some sentences, and their name for the package's card, which is never a path."""

    name: str
    sentences: Sequence[Sentence]

    def as_documents(self, tagger: Tagger) -> list[str]:
        """Give its first passages as raw text, as many as are quick to tag."""
        room = MOST_TOKENS_IF_SLOW if tagger.abilities.is_slow else MOST_TOKENS
        documents = []
        for passage in passages(self.sentences):
            text, _ = whole_text(typed(passage, tagger.splitter))
            documents.append(text.strip())
            room -= sum(len(sentence.tokens) for sentence in passage)
            if room <= 0:
                break
        return documents


def given_text(path: Path, tagger: Tagger) -> CheckText:
    """Read a labelled file in any format, or else a file or a folder of text."""
    name = path.resolve().name
    with suppress(InputError):
        return CheckText(name, read_file(path))
    sentences = []
    for file in text_files([path]):
        sentences += read_unlabelled(file, tagger.splitter, None)
        if len(sentences) > MOST_TOKENS:
            break
    if not sentences:
        raise InputError.at(path, None, "it holds no text on which to check the package")
    return CheckText(name, sentences)


def usual_text(tagger: Tagger) -> CheckText:
    """Find an export's tuning text by its name and size. Without it, give the sample."""
    evidence = tagger.point.evidence if tagger.point else None
    if evidence:
        size = evidence.sentences + evidence.sentences_left_out + evidence.copies
        for sentences in _texts_named(evidence):
            if len(sentences) == size:
                return CheckText(evidence.name, sentences)
    sample = Corpus.open(locations.SAMPLE_CORPUS)
    return CheckText("hpner's sample", [*sample.split("test"), *sample.split("dev")])


def _texts_named(evidence: Evidence) -> Iterator[list[Sentence]]:
    """Read what the name may stand for: a split, or a file here or in a listed corpus."""
    corpora = catalog.corpora()
    corpus, _, split = evidence.name.rpartition(" ")
    if corpus in corpora:
        with suppress(InputError, KeyError):
            yield Corpus.open(corpora[corpus]).split(split)
    for folder in [Path(), *corpora.values()]:
        path = folder / Path(evidence.name).name
        with suppress(InputError, OSError):
            if path.is_file():
                yield read_file(path)
