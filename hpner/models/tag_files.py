"""Tagging files of any size, a chunk at a time, and many of them at once."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from hpner.corpus.files import read_file, stream_file
from hpner.corpus.reading.options import ReadOptions
from hpner.models.settings import Settings
from hpner.models.tagger import CANNOT_TAG, Tagger
from hpner.networks.templates import check_columns
from hpner.system.errors import InputError
from hpner.system.files import check_writable, write_whole
from hpner.system.workers import Workers
from hpner.text.digests import Text
from hpner.text.passages import chunks
from hpner.text.plain_files import NotTextError
from hpner.text.records import as_line
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import read_raw_text, resplit


@dataclass(frozen=True)
class Tagging:
    tagger: Tagger
    settings: Settings
    reading: ReadOptions
    is_raw_text: bool
    device: str

    def lines(self, file: Path) -> Iterator[list[str]]:
        """Give each chunk's lines. The model loads after the first, so a bad file fails at once."""
        if not self.tagger.abilities.can_tag:
            yield [f"{as_line(sentence)}\n" for sentence in self._with_stored_mentions(file)]
            return
        for chunk in chunks(self._sentences(file)):
            try:
                check_columns(self.tagger.abilities.templates, chunk)
            except InputError as error:
                raise InputError.at(file, None, str(error)) from None
            tagged = _loaded(self.tagger, self.device).tag_sentences(chunk, self.settings)
            yield [f"{as_line(sentence)}\n" for sentence in tagged]

    def _with_stored_mentions(self, file: Path) -> list[Sentence]:
        """Give the mentions of a vote over predictions, which has them for a whole file or none."""
        sentences = [] if self.is_raw_text else read_file(file, self.reading, "reference")
        if not self.tagger.model.covers(Text(sentences)):
            raise InputError.at(self.tagger.name, None, f"{CANNOT_TAG}, and not for {file}")
        mentions = _loaded(self.tagger, self.device).model.read(sentences).mentions()
        return mentions.thresholded(self.settings.cutoffs).onto(sentences)

    def _sentences(self, file: Path) -> Iterator[Sentence]:
        if self.is_raw_text:
            yield from read_raw_text(file, self.tagger.splitter, self.reading.encoding)
            return
        try:
            for sentence in stream_file(file, self.reading):
                if sentence.is_raw:  # an older checkpoint's splitter takes a while to find
                    yield from resplit([sentence], self.tagger.splitter)
                else:
                    yield sentence
        except InputError as error:
            if not file.is_file() or isinstance(error, NotTextError):
                raise
            raise InputError(f"{error}. If this is raw text, add --text") from None


def results_for(files: Sequence[Path], folder: Path, *, overwrite: bool) -> dict[Path, Path]:
    """Name each file's result by adding .jsonl, and refuse a name that would lose something."""
    check_writable(folder)
    by_name: dict[str, Path] = {}
    inputs = {file.resolve() for file in files}
    results = {file: folder / f"{file.absolute().name}.jsonl" for file in files}
    for file, result in results.items():
        if not file.exists():
            raise InputError.at(file, None, "no such file or folder")
        other = by_name.setdefault(result.name.casefold(), file)
        if other != file:
            raise InputError(f"{other} and {file} would share the result {result}; rename one")
        if result.resolve() in inputs:
            raise InputError.at(result, None, "it is both a file to tag and another's result")
        if result.exists() and not overwrite:
            cause = "a result is already here; choose another folder, or use --overwrite"
            raise InputError.at(result, None, cause)
    return results


def tag_files(
    task: Tagging,
    results: Mapping[Path, Path],
    workers: Workers,
    listener: Callable[[int, int], None],
    say: Callable[[str], object],
) -> int:
    """Tag files, and count those that fail. Such a file stops no other, and leaves no result."""
    failures = []

    def finished(_file: Path, outcome: tuple[list[str], bool]) -> None:
        messages, has_failed = outcome
        failures.append(has_failed)
        for message in messages:
            say(message)

    portable = replace(task, reading=ReadOptions(**task.reading.given))
    tasks = {
        file: partial(_work, portable, file.absolute(), result.absolute(), len(results) == 1)
        for file, result in results.items()
    }
    workers.complete(tasks, finished, lambda left: listener(len(tasks) - left, len(tasks)))
    return sum(failures)


def _work(task: Tagging, file: Path, result: Path, is_only: bool) -> tuple[list[str], bool]:
    import torch

    from hpner.networks.devices import choose_device

    choose_device(task.device)  # a fault of the command, and not of one file
    if not is_only:
        torch.set_num_threads(1)
    messages: list[str] = []
    task = replace(task, reading=replace(task.reading, hear=lambda n: messages.append(str(n))))
    try:
        write_whole(result, ("".join(part).encode() for part in task.lines(file)))
    except InputError as error:
        return [*messages, str(error)], True
    except MemoryError:
        return [*messages, f"{file}: there was too little memory; try fewer --workers"], True
    return messages, False


@lru_cache(maxsize=1)
def _loaded(tagger: Tagger, device: str) -> Tagger:
    """Load a model once for all of a worker's files."""
    loaded = tagger.loaded(device)
    gc.freeze()  # or each collection would visit all of torch's objects again
    return loaded
