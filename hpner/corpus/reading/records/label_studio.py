"""Label Studio's JSON export, as the flat records of its JSON-MIN export."""

from collections.abc import Iterator
from typing import Any

from hpner.corpus.reading.records.entries import Record, first_of
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError

_NOT_PLAIN_TEXT = ("hypertextlabels", "paragraphlabels")
UNLABELLED = "tasks that were skipped or not yet labelled, left out"


def is_task(record: Record) -> bool:
    lists = ("annotations", "completions", "predictions")
    return isinstance(record.get("data"), dict) and any(key in record for key in lists)


def flattened(file: SourceFile, task: Record, line: int) -> Iterator[Record]:
    """Give a record for each annotator who finished the task, or for its ground truth alone."""
    is_predicted = file.role == "predictions" and task.get("predictions")
    file.sides_read.add("predictions" if is_predicted else "annotations")
    if len(file.sides_read) > 1:
        raise InputError("only some of the tasks have predictions; export those that do")
    listed = first_of(task, ("predictions",) if is_predicted else ("annotations", "completions"))
    if is_predicted and not all(isinstance(each, dict) for each in _list(listed)):
        raise InputError("this export lists only the ids of its predictions")
    done = [a for a in _objects(listed) if not (a.get("was_cancelled") or a.get("skipped"))]
    if file.role == "text":
        done = done or [{}]
    if not done:
        file.note(UNLABELLED, line)
    ground_truth = [annotation for annotation in done if annotation.get("ground_truth")]
    for annotation in ground_truth or done:
        results = _label_results(_objects(annotation.get("result")))
        spans = [{"score": r.get("score"), **_objects([r.get("value")])[0]} for r in results]
        who = first_of(annotation, ("completed_by", "model_version"))
        who = first_of(who, ("email", "id")) if isinstance(who, dict) else who
        signature = {"annotator": who, "annotation_id": 0, "id": task.get("id")}
        yield {"text": _text(task["data"], results, spans), "label": spans, **signature}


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


def _text(data: Record, results: list[Record], spans: list[Record]) -> str:
    """Find a task's text. The project's setup names its key, and the export does not hold that."""
    names = {str(result.get("to_name")) for result in results}
    if len(names) > 1:
        raise InputError("its spans lie in several texts; only a task with one text is read")
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    quotes = [str(span.get("text", "")) for span in spans]
    fitting = {k: text for k, text in texts.items() if all(q in text for q in quotes)} or texts
    for key in (*names, "text"):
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
