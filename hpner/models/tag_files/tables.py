"""One result for all of a run's files: as a stream, or as a table that appears whole."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import msgspec

from hpner.corpus.inputs.finding import Input, identity
from hpner.models.tag_files.job import Form
from hpner.models.tag_files.progress import Progress, kept_progress
from hpner.models.tag_files.run import Run
from hpner.system.errors import InputError
from hpner.system.files import check_writable, remove_partials, write_whole
from hpner.text.row_files import CSV_HEADING, parquet_parts
from hpner.text.rows import Row

Contents = Generator[bytes, None, None]  # closing it stops the workers


def as_stream(run: Run) -> Contents:
    """Give the result as it comes. A large file that fails has by then given its first parts."""
    return _as_file(run.job.form, _contents(run))


def _contents(run: Run) -> Contents:
    with closing(run.parts()) as shares:
        for parts in shares:
            for part in parts:
                run.count(part)
                yield part.content


def _as_file(form: Form, contents: Contents) -> Contents:
    with closing(contents):
        first = next(contents, b"")  # so that a run that cannot start gives not even a heading
        if form == "parquet":
            yield from parquet_parts(_rows(chain([first], contents)))
            return
        yield CSV_HEADING.encode() + first if form == "csv" else first
        yield from contents


def _rows(contents: Iterable[bytes]) -> Iterator[Row]:
    for content in filter(None, contents):
        yield from map(Row._make, msgspec.msgpack.decode(content))


def check_table(path: Path, inputs: Iterable[Input], *, overwrite: bool) -> None:
    """Refuse a path that cannot take the table, or where it would replace something."""
    check_writable(path.parent)
    if not path.exists():
        return
    if not path.is_file():
        raise InputError.at(path, None, "it is not a file; without --out, the table is printed")
    if any(each.stamp and each.stamp.identity == identity(path.stat()) for each in inputs):
        raise InputError.at(path, None, "it is both a file to tag and the table's place")
    if not overwrite:
        cause = "a file is already here; choose another name, or use --overwrite"
        raise InputError.at(path, None, cause)


def write_table(run: Run, path: Path) -> None:
    """Write the table of the files that can be tagged. If none can, nothing is written."""
    with kept_progress(run.job, run.inputs, path, [path]) as progress:
        remove_partials(path.parent, {path.name})
        with closing(_as_file(run.job.form, _whole_files(run, progress))) as contents:
            write_whole(path, contents)
        progress.forget()


def _whole_files(run: Run, progress: Progress) -> Contents:
    """Give each file's content once all of it is kept, with earlier runs' files in their places."""
    finished = {place: part for place, (_, part) in progress.finished().items()}
    given = 0
    with closing(run.parts(finished, progress.has)) as shares:
        for parts in shares:
            for part in parts:
                if part.error:
                    progress.drop_contents(part.source)
                else:
                    progress.add(part)
                if part.is_last and not part.error:
                    progress.finish(part)
            progress.save()
            for part in parts:
                run.count(part)
            stop = parts[-1].source + parts[-1].is_last
            for place in range(given, stop):
                yield from progress.contents(place)
            given = stop
    for place in range(given, len(run.inputs)):
        yield from progress.contents(place)
    if run.failed == len(run.inputs):
        run.conclude()
