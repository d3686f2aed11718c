"""Label Studio's exports: JSON, and the flat JSON-MIN, whose records its CSV has too."""

import re
from collections.abc import Iterator
from typing import Any

from hpner.corpus.reading.headings import is_named
from hpner.corpus.reading.records.entries import Record, Shape, first_of, lowered
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, in_words, shorten

_NOT_PLAIN_TEXT = ("hypertextlabels", "paragraphlabels")
_UNLABELLED = "tasks that were skipped or not yet labelled, left out"
_PLACE_OF_A_TEXT = re.compile(
    r"/data/(upload/|local-files/?\?).*|(https?|s3|gs|azure-blob)://\S+\.txt"
)


def _recognises(record: Record) -> bool:
    record = lowered(record)
    if "annotation_id" not in record:
        return _is_task(record)
    lists = [value for value in record.values() if isinstance(value, list)]
    return "lead_time" in record or not lists or any(map(_is_a_control, lists))


def _records(file: SourceFile, record: Record, line: int) -> Iterator[Record]:
    record = lowered(record)
    for each in (_flattened if _is_task(record) else _joined)(file, record, line):
        text = each.get("text")
        if isinstance(text, str) and _PLACE_OF_A_TEXT.fullmatch(text):
            cause = f"its text is the path of a file, {shorten(text)}, and the export lacks that"
            raise InputError(f"{cause}; put each file's text in the place of its path")
        yield each


def _is_a_control(value: Any) -> bool:
    """Say whether a list is the work of a Labels control, and not a part of the task's input."""
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and "start" in first and isinstance(first.get("labels"), list)


def _joined(file: SourceFile, record: Record, line: int) -> Iterator[Record]:
    """Join the spans of a record of JSON-MIN, which has a key for each control."""
    if record.get("annotation_id", 0) in (None, "") and file.role != "text":
        file.note(_UNLABELLED, line)
        return
    if file.labels_key:  # a control that marked nothing has no key
        yield {file.labels_key.lower(): []} | record
        return
    own = {key: value for key, value in record.items() if not is_named("predicted", key)}
    controls = [key for key, value in own.items() if _is_a_control(value)]
    lists = [key for key, value in own.items() if isinstance(value, list) and value]
    if any("hypertextlabels" in str(own[key][0]) for key in lists if key not in controls):
        raise InputError("its spans are in HTML or in paragraphs; only those in Text are read")
    if len(controls) > 1:
        file.note(f"tasks whose controls {in_words(controls)} are read together", line)
    for key in lists:
        if key not in controls and isinstance(own[key][0], dict | list):
            file.note(f"lists under {shorten(key)}, which no Labels control wrote, left out", line)
    plain = {key: value for key, value in record.items() if key not in lists}
    yield plain | {"label": [span for key in controls for span in own[key]]}


def _is_task(record: Record) -> bool:
    lists = ("annotations", "completions", "predictions")
    return isinstance(record.get("data"), dict) and any(key in record for key in lists)


def _flattened(file: SourceFile, task: Record, line: int) -> Iterator[Record]:
    """Give a record for each annotator who finished the task, or for its ground truth alone."""
    is_predicted = file.role == "predictions" and task.get("predictions")
    file.sides_read.add("predictions" if is_predicted else "annotations")
    if {"predictions", "annotations"} <= file.sides_read:
        raise InputError("only some of the tasks have predictions; export those that do")
    listed = first_of(task, ("predictions",) if is_predicted else ("annotations", "completions"))
    if is_predicted and not all(isinstance(each, dict) for each in _list(listed)):
        raise InputError("this export lists only the ids of its predictions")
    done = [a for a in _objects(listed) if not (a.get("was_cancelled") or a.get("skipped"))]
    if file.role == "text":
        done = done or [{}]
    if not done:
        file.note(_UNLABELLED, line)
    ground_truth = [annotation for annotation in done if annotation.get("ground_truth")]
    for annotation in ground_truth or done:
        results = _label_results(_objects(annotation.get("result")))
        spans = [{"score": r.get("score"), **_objects([r.get("value")])[0]} for r in results]
        who = first_of(annotation, ("completed_by", "model_version"))
        who = first_of(who, ("email", "id")) if isinstance(who, dict) else who
        signature = {"annotator": who, "annotation_id": 0, "id": task.get("id")}
        key = "predictions" if is_predicted else "label"
        yield {"text": _text(file, task["data"], results, spans), key: spans, **signature}


def _label_results(results: list[Record]) -> list[Record]:
    """Keep the results of Labels controls, and refuse spans of any other kind."""
    if any(result.get("type") in _NOT_PLAIN_TEXT for result in results):
        raise InputError("its spans are in HTML or in paragraphs; only those in Text are read")
    labelled = [result for result in results if result.get("type") == "labels"]
    # A further control on a labelled region repeats that region's offsets.
    regions = [None, *map(_region, labelled)]
    others = [result.get("type") for result in results if _region(result) not in regions]
    if others:
        raise InputError(f"it has a span of the kind {others[0]}; only Labels are read")
    return labelled


def _region(result: Record) -> tuple[Any, Any] | None:
    value = result.get("value")
    if isinstance(value, dict) and "start" in value:
        return value["start"], value.get("end")
    return None


def _text(file: SourceFile, data: Record, results: list[Record], spans: list[Record]) -> str:
    """Find a task's text. The project's setup names its key, and the export does not hold that."""
    names = {str(result.get("to_name")) for result in results}
    if len(names) > 1:
        raise InputError("its spans lie in several texts; only a task with one text is read")
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    quotes = [str(span.get("text", "")) for span in spans]
    fitting = {k: text for k, text in texts.items() if all(q in text for q in quotes)} or texts
    for key in (file.keys.get("text", ""), *names, "text"):
        if key in fitting:
            return fitting[key]
    if len(fitting) != 1:
        keys = ", ".join(texts) or "nothing"
        raise InputError(f'any of {keys} could be the text; name it "text"')
    return next(iter(fitting.values()))


def _list(value: Any) -> list[Any]:
    if not isinstance(value, list | None):
        raise InputError("this is not a Label Studio task: a list is missing from it")
    return value or []


def _objects(value: Any) -> list[Record]:
    if not all(isinstance(each, dict) for each in _list(value)):
        raise InputError("this is not a Label Studio task: an object is missing from it")
    return _list(value)


SHAPE = Shape(_recognises, _records)
