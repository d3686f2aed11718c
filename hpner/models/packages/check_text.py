"""The text on which a package is checked: given, or the tuning text, or else the sample."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hpner.corpus import catalog
from hpner.corpus.files import read_file
from hpner.corpus.inputs.reading import documents_in
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.models.point import Evidence, Point
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.passages import passages
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import whole_text
from hpner.text.splitting.typed import typed

MOST_CHARACTERS = 300_000
MOST_CHARACTERS_IF_SLOW = 60_000


class CheckText(NamedTuple):
    """Some raw texts, and their name for the package's card, which is never a path."""

    name: str
    texts: list[str]


def of_sentences(name: str, sentences: Sequence[Sentence], tagger: Tagger) -> CheckText:
    """Type out each passage of some labelled text."""
    texts = (whole_text(typed(passage, tagger.splitter))[0] for passage in passages(sentences))
    return CheckText(name, _first_of(texts, tagger))


def given_text(path: Path, tagger: Tagger, say: Callable[[str], object]) -> CheckText:
    """Read a file or a folder, as `hpner tag` would."""
    documents = documents_in([path], ReadOptions(), say)
    texts = _first_of((document.text() for document in documents), tagger)
    if not texts:
        raise InputError.at(path, None, "it holds no text on which to check the package")
    return CheckText(path.resolve().name, texts)


def usual_text(tagger: Tagger) -> CheckText:
    """Find an export's tuning text by its name and size. Without it, give the sample."""
    if isinstance(tagger.point, Point):
        evidence = tagger.point.evidence
        size = evidence.sentences + evidence.sentences_left_out + evidence.copies
        for sentences in _texts_named(evidence):
            if len(sentences) == size:
                return of_sentences(evidence.name, sentences, tagger)
    sample = Corpus.open(locations.SAMPLE_CORPUS)
    return of_sentences("hpner's sample", [*sample.split("test"), *sample.split("dev")], tagger)


def _first_of(texts: Iterable[str], tagger: Tagger) -> list[str]:
    """Take as much of some texts as the model tags in a few seconds."""
    room = MOST_CHARACTERS_IF_SLOW if tagger.abilities.is_slow else MOST_CHARACTERS
    taken = []
    for text in filter(None, map(str.strip, texts)):
        taken.append(text[:room])
        room -= len(text)
        if room <= 0:
            break
    return taken


def _texts_named(evidence: Evidence) -> Iterator[list[Sentence]]:
    """Read what the name may stand for: a split, or a file nearby or in a listed corpus."""
    corpora = catalog.corpora()
    corpus, _, split = evidence.name.rpartition(" ")
    if corpus in corpora:
        with suppress(InputError, KeyError):
            yield Corpus.open(corpora[corpus]).split(split)
    for folder in [Path(), *corpora.values(), *sorted(Path().glob("*/"))]:
        path = folder / Path(evidence.name).name
        with suppress(InputError, OSError):
            if path.is_file():
                yield read_file(path, role="reference")
