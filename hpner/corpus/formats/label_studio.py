"""Label Studio's JSON export, as the flat records of its JSON-MIN export."""

from collections.abc import Iterator
from typing import Any

from hpner.corpus.reading.entries import Record, first_of
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError

_NOT_PLAIN_TEXT = ("hypertextlabels", "paragraphlabels")
UNLABELLED = "tasks that were skipped or not yet labelled, left out"


def is_task(record: Record) -> bool:
    lists = ("annotations", "completions", "predictions")
    return isinstance(record.get("data"), dict) and any(key in record for key in lists)


def flattened(intake: SourceFile, task: Record, line: int) -> Iterator[Record]:
    """A record for each annotator who finished the task or, if there is one, its ground truth."""
    is_predicted = intake.role == "predictions" and task.get("predictions")
    if intake.role == "predictions":
        intake.sides.add("predictions" if is_predicted else "annotations")
        if len(intake.sides) > 1:
            raise InputError("only some of the tasks have predictions; export those that do")
    listed = first_of(task, ("predictions",) if is_predicted else ("annotations", "completions"))
    if is_predicted and not all(isinstance(each, dict) for each in _list(listed)):
        raise InputError("this export lists only the ids of its predictions")
    done = [a for a in _objects(listed) if not (a.get("was_cancelled") or a.get("skipped"))]
    if intake.role == "text":
        done = done or [{}]
    if not done:
        intake.note(UNLABELLED, line)
    for annotation in [a for a in done if a.get("ground_truth")] or done:
        results = _objects(annotation.get("result"))
        if any(result.get("type") in _NOT_PLAIN_TEXT for result in results):
            raise InputError("its spans are in HTML or in paragraphs; only those in Text are read")
        labelled = [result for result in results if result.get("type") == "labels"]
        # A further control on a labelled region repeats that region's offsets.
        regions = [_region(result) for result in labelled]
        if odd := [r for r in results if _region(r) not in (None, *regions)]:
            raise InputError(
                f"it has a span of the kind {odd[0].get('type')}; only Labels are read"
            )
        spans = [
            {"score": result.get("score"), **_objects([result.get("value")])[0]}
            for result in labelled
        ]
        who = first_of(annotation, ("completed_by", "model_version"))
        who = first_of(who, ("email", "id")) if isinstance(who, dict) else who
        text = _text(task["data"], labelled, spans)
        yield {
            "text": text,
            "label": spans,
            "annotator": who,
            "annotation_id": 0,
            "id": task.get("id"),
        }


def _region(result: Record) -> tuple[Any, Any] | None:
    value = result.get("value")
    if isinstance(value, dict) and "start" in value:
        return value["start"], value.get("end")
    return None


def _text(data: Record, results: list[Record], spans: list[Record]) -> str:
    """The project's own setup names the text's key, and the export does not hold that."""
    if len(names := {str(result.get("to_name")) for result in results}) > 1:
        raise InputError("its spans lie in several texts; only a task with one text is read")
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    quotes = [str(span.get("text", "")) for span in spans]
    fitting = {k: text for k, text in texts.items() if all(q in text for q in quotes)} or texts
    if (text := first_of(fitting, (*names, "text"))) is not None:
        return str(text)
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
