"""A folder of results, with a file of JSON Lines for each of a run's files."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from hpner.corpus.inputs.finding import OWN_RESULTS, Input, left_out
from hpner.models.tag_files.job import Part
from hpner.models.tag_files.progress import Progress, kept_progress
from hpner.models.tag_files.run import Run
from hpner.system.errors import InputError
from hpner.system.files import check_writable, nearest_existing, remove_partials, write_whole
from hpner.text.plain_files import STANDARD_INPUT

_MOST_RUNS_IN_A_FOLDER = 1_000
_WRITES_AT_ONCE = 8


def results_for(
    inputs: Sequence[Input], folder: Path, say: Callable[[str], object]
) -> dict[Input, Path]:
    """Name each file's result, and refuse a name that would lose something.

    A file that was found in a folder, and lies where another's result goes, is an earlier result.
    """
    check_writable(folder)
    results = {source: folder / f"{name}.jsonl" for source, name in _names(inputs).items()}
    taken = {_identity(result) for result in results.values()} - {None} if folder.exists() else ()
    in_the_way = [each for each in inputs if each.stamp and each.stamp.identity in taken]
    for source in in_the_way:
        if not source.folder or source.size:
            cause = "it is both a file to tag and another's result"
            raise InputError.at(source.name, None, cause)
        del results[source]
    if in_the_way:
        say(left_out(OWN_RESULTS, [source.path for source in in_the_way]))

    spelt = str.casefold if _ignores_case(folder) else str
    by_name: dict[str, Input] = {}
    for source, result in results.items():
        other = by_name.setdefault(spelt(str(result)), source)
        if other != source:
            cause = f"{other.name} and {source.name} would share the result {result}"
            raise InputError(f"{cause}; rename one")
    return results


def _names(inputs: Sequence[Input]) -> dict[Input, str]:
    """Use a file's own name if that is enough, and else its path from what all have in common."""
    paths = {
        each: os.path.abspath("stdin" if each.path == STANDARD_INPUT else each.path)  # noqa: PTH100
        for each in inputs
    }
    names = {source: Path(path).name for source, path in paths.items()}
    folders = {source.folder for source in inputs if source.folder}
    if not folders and len({name.casefold() for name in names.values()}) == len(names):
        return names
    tops = [os.path.abspath(folder) for folder in folders]  # noqa: PTH100
    tops += [str(Path(path).parent) for source, path in paths.items() if not source.folder]
    if len({os.path.splitdrive(top)[0].casefold() for top in tops}) > 1:  # only on Windows
        return {source: path.replace(":", "").lstrip(os.sep) for source, path in paths.items()}
    common = os.path.commonpath(tops)
    return {source: path[len(common) :].lstrip(os.sep) for source, path in paths.items()}


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _ignores_case(folder: Path) -> bool:
    nearest = nearest_existing(folder).absolute()
    return _identity(nearest) == _identity(Path(str(nearest).swapcase()))


def write_results(run: Run, results: Sequence[Path], folder: Path, *, overwrite: bool) -> None:
    """Write each file's result, whole or not at all. Those of a killed run of this job stay."""
    places = (folder / f"tag-{number}" for number in range(_MOST_RUNS_IN_A_FOLDER))
    with kept_progress(run.job, run.inputs, folder, places) as progress:
        finished = _finished(progress, results, overwrite=overwrite)
        _remove_partials(results)
        with closing(run.parts(finished, progress.has)) as shares:
            for parts in shares:
                _write_share(run, progress, parts, results)
        progress.forget(source.name for source in run.inputs)


def _finished(progress: Progress, results: Sequence[Path], *, overwrite: bool) -> dict[int, Part]:
    """Find the results that are finished, and refuse to replace any that are not this job's."""
    stored, own = progress.finished(), progress.digests_written()
    finished = {}
    for place, result in enumerate(results):
        if not os.path.lexists(result):
            continue
        digest = _digest_of_file(result) if own else None
        if place in stored and stored[place][0] == digest:
            finished[place] = stored[place][1]
        elif digest not in own and not overwrite:
            cause = "a result is already here; choose another folder, or use --overwrite"
            raise InputError.at(result, None, cause)
    return finished


def _write_share(
    run: Run, progress: Progress, parts: Sequence[Part], results: Sequence[Path]
) -> None:
    """Note each result before it is written, so that a later run knows it for this job's own."""

    def contents(last: Part) -> Iterable[bytes]:
        return progress.contents(last.source) if last.number else [last.content]

    def write(part: Part) -> None:
        if part.is_last and not part.error:
            try:
                write_whole(results[part.source], contents(part))
            except InputError as error:
                part.error = str(error)

    for part in parts:
        if not part.is_last:
            progress.add(part)
        elif not part.error:
            progress.finish(part, _digest(contents(part)))
    progress.save()
    with ThreadPoolExecutor(_WRITES_AT_ONCE) as threads:  # each write waits for the disk
        list((threads.map if len(parts) > 1 else map)(write, parts))
    for part in parts:
        if part.is_last and part.number:
            progress.drop_contents(part.source)
            progress.save()
        run.count(part)


def _digest(contents: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()


def _digest_of_file(path: Path) -> str | None:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _remove_partials(results: Iterable[Path]) -> None:
    names = defaultdict(set)
    for result in results:
        names[result.parent].add(result.name)
    for folder, in_folder in names.items():
        remove_partials(folder, in_folder)
