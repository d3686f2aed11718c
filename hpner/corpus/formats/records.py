"""Records of any tool, whichever file holds them. A new tool's shape is named here."""

from collections.abc import Iterable, Iterator, Sequence

from hpner.corpus.formats import (
    answers,
    argilla,
    bioc,
    cluener,
    dataturks,
    dygie,
    gliner,
    label_studio,
    oneie,
    sagemaker,
    spacy_json,
    spert,
)
from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.records.rivals import unless_the_gold
from hpner.corpus.reading.source_file import SourceFile
from hpner.text.sentences import Sentence

SHAPES = {
    "label-studio": label_studio.SHAPE,
    "spacy": spacy_json.SHAPE,
    "gliner": gliner.SHAPE,
    "dygie": dygie.SHAPE,
    "oneie": oneie.SHAPE,
    "spert": spert.SHAPE,
    "bioc": bioc.SHAPE,
    "argilla": argilla.SHAPE,
    "cluener": cluener.SHAPE,
    "dataturks": dataturks.SHAPE,
    "sagemaker": sagemaker.SHAPE,
    "answers": answers.SHAPE,
}


def read_any_records(
    file: SourceFile, values: Iterable[NumberedValue], names: Sequence[str] = ()
) -> Iterator[Sentence]:
    """Read plain records and those of every tool. `names` are for integer tags."""
    return unless_the_gold(file, read_records(file, values, names, SHAPES))
