"""SageMaker Ground Truth's manifest: a `source`, and each job's work under the job's name."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import MISSING, Record, Shape, value_at
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError


def _jobs(record: Record) -> list[str]:
    return [str(key).removesuffix("-metadata") for key in record if str(key).endswith("-metadata")]


def _recognises(record: Record) -> bool:
    return isinstance(record.get("source"), str) and bool(_jobs(record))


def _records(file: SourceFile, record: Record, line: int) -> Iterator[Record]:
    paths = [f"{job}.annotations.entities" for job in _jobs(record)]
    paths = [path for path in paths if value_at(record, path) is not MISSING]
    if file.labels_key or file.role == "text":
        yield record | {"text": record.get("source")}
    elif len(paths) > 1:
        raise InputError(
            f"several jobs labelled this text; name one, as in --keys spans={paths[-1]}"
        )
    elif paths:
        yield {"text": record.get("source"), "entities": value_at(record, paths[0])}
    else:
        file.note("tasks that failed or were not yet labelled, left out", line)


SHAPE = Shape(_recognises, _records)
