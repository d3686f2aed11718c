"""Reading text to learn from, which needs no labels, from files and folders."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hpner.corpus.inputs.finding import Input, find_inputs
from hpner.corpus.inputs.reading import InputReader
from hpner.corpus.reading.options import ReadOptions
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import resplit, split_raw_text
from hpner.text.splitting.splitter import Splitter

_MOST_BYTES = 100 * 10**6


def text_files(paths: Sequence[Path], say: Callable[[str], object]) -> list[Path]:
    """List the files as `hpner tag` would, and refuse more than memory holds."""
    inputs = find_inputs(paths, say)
    for each in inputs:
        if each.fault:
            raise InputError.at(each.name, None, each.fault)
    size = sum(each.size for each in inputs)
    if size > _MOST_BYTES:
        limit = f"the limit is {_MOST_BYTES // 10**6} MB, so give a part of it"
        raise InputError(f"the text takes {size / 10**6:,.0f} MB; {limit}")
    return [each.path for each in inputs]


def read_unlabelled(file: Path, splitter: Splitter, encoding: str | None) -> Iterator[Sentence]:
    source = Input(file, str(file), file.parent)  # as in a folder, where an unclear file is text
    for document in InputReader(ReadOptions(encoding)).documents(source):
        if document.record:
            yield from resplit(document.record, splitter)
        else:
            yield from split_raw_text(document.parts, splitter)
