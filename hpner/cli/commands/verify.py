"""`hpner verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.options import listed_path, named, option
from hpner.cli.shared.output import print_json, progress_bar, say
from hpner.models import catalog, promise_text
from hpner.models.verified_point import Unit
from hpner.system.errors import InputError, counted
from hpner.system.files import write_whole

if TYPE_CHECKING:
    from hpner.evaluation.verifying.saving import Destinations
    from hpner.workspace.review_starts import Request


def verify(
    model: Annotated[str | None, typer.Argument(help="Any model or export.")] = None,
    paths: Annotated[list[Path] | None, listed_path("Your files or folders.", "PATH...")] = None,
    *,
    precision: Annotated[
        list[str] | None, option("The precision wanted. Repeatable.", "[TYPE=]FRACTION")
    ] = None,
    marks: Annotated[int, option("How many mentions of each type to mark.")] = 400,
    per: Annotated[Unit, option("name promises the list of distinct names.")] = "mention",
    out: Annotated[Path | None, option("For the tagger, which holds no text.", "DIR")] = None,
    tables: Annotated[
        Path | None, option("For the kept mentions and the marks. By default, OUT-tables.", "DIR")
    ] = None,
    type_: Annotated[
        list[str] | None, named("--type", "A type for the general precision. Repeatable.")
    ] = None,
    confidence: Annotated[float, option("How sure the promise must be.")] = 0.9,
    review: Annotated[str | None, option("Go on with a stored review.", "NAME")] = None,
    to_sheet: Annotated[Path | None, option("Write a CSV sheet to mark, and stop.", "FILE")] = None,
    from_sheet: Annotated[Path | None, option("Take the marks from this sheet.", "FILE")] = None,
    costs: option_groups.GivenCosts,
    o_bias: options.OBias = 0.0,
    map_: options.Renames = None,
    text: Annotated[bool, named("--text", "Every file is raw text.")] = False,
    device: options.Device = "auto",
    overwrite: Annotated[bool, named("--overwrite", "Replace what is in each DIR.")] = False,
    reading: option_groups.Reading,
) -> None:
    """Promise a precision on your own unlabelled text, from your marks on a sample of mentions."""
    from hpner.corpus.inputs.reading import InputReader
    from hpner.evaluation.verifying.review import Aim, aim_for
    from hpner.evaluation.verifying.saving import Destinations
    from hpner.evaluation.verifying.texts import Texts, called, inputs_under
    from hpner.workspace.review_starts import Request

    if to_sheet and from_sheet:
        raise InputError("give --to-sheet now, and --from-sheet when the sheet is marked")
    if to_sheet and to_sheet.exists():  # it may hold someone's marks
        raise InputError.at(to_sheet, None, "something is already here; choose another name")
    destinations = Destinations.of(out, tables, overwrite=overwrite)
    destinations.check()
    if review:
        given = model or precision or type_ or costs or o_bias or map_
        if given or Aim({}, marks, confidence, per) != Aim({}):
            raise InputError("a stored review keeps its model, text and aim; give --review alone")
    elif model and paths and precision:
        tagger = catalog.locate(model, options.parsed_renames(map_)).to_measure_again()
        wanted = options.precisions(precision, type_ or [])
        aim = aim_for(tagger, wanted, type_ or [], marks, confidence, per)
        settings = tagger.settings_for(None, costs, o_bias)
        own_output = [path for path in (*destinations.folders, from_sheet) if path]
        inputs = inputs_under(paths, say, own_output)
        texts = Texts.read(called(paths), inputs, InputReader(reading, text))
        review = _start(Request(tagger, settings, texts, aim, device))
    else:
        raise InputError("give MODEL, PATH and --precision, or go on with --review NAME")

    if to_sheet:
        _write_sheet(review, to_sheet)
        return
    _mark(review, from_sheet)
    _conclude(review, destinations)


def _start(request: "Request") -> str:
    from hpner.workspace import review_starts

    with progress_bar() as bar:
        task = bar.add_task(f"Tagging {request.texts.name}", total=1.0)
        return review_starts.start(request, say, lambda share: bar.update(task, completed=share))


def _introduce(name: str) -> None:
    from hpner.evaluation.verifying.prospects import prospects
    from hpner.workspace import reviews

    review = reviews.read(name)
    marked = f"{review.marked:,} of {counted(len(review.items), 'mark')} are made"
    say(f"Review {name}, of {review.tagger} on {review.text}: {marked}.")
    if not review.is_done:
        for prospect in prospects(review):
            say(prospect.words)


def _write_sheet(name: str, path: Path) -> None:
    from hpner.evaluation.verifying import sheets
    from hpner.workspace import reviews

    _introduce(name)
    review = reviews.read(name)
    if review.is_done:
        raise InputError(f"nothing is left to mark; run hpner verify --review {name}")
    write_whole(path, sheets.write_sheet(review))
    say(f"Saved to {path}. Put y or n in each row, and save it as CSV. Then run:")
    say(f"hpner verify --review {name} --from-sheet FILE --out DIR")


def _mark(name: str, sheet: Path | None) -> None:
    from hpner.cli.shared import marking
    from hpner.workspace import reviews

    _introduce(name)
    if sheet:
        reviews.take_sheet(name, sheet)
    elif not reviews.read(name).is_done:
        marking.mark(name)
    left = reviews.read(name).unmarked
    if left:
        saved = f"your marks are saved, with {len(left):,} to go, and a promise needs them all"
        raise InputError(f"{saved}. Run the same command again, or hpner verify --review {name}")


def _conclude(name: str, destinations: "Destinations") -> None:
    from hpner.evaluation.verifying import results
    from hpner.workspace import reviews

    review = reviews.read(name)
    if not review.plan:
        say(results.about_audit(review))
        if not destinations.folders:
            return
    point = reviews.conclude(review)
    model = reviews.model_of(name)
    if destinations.folders:
        destinations.save(results.Finished(model, point, review, reviews.found_in(name)))
    said = [*promise_text.about_types(point)]
    if point.promised_types:
        others = promise_text.about_others(point, model.abilities.types)
        said += filter(None, [others, promise_text.about_cover(point), promise_text.warning(point)])
    for line in said:
        say(line)
    if destinations.tagger:
        say(f"Saved the tagger to {destinations.tagger}")
    elif point.promised_types:
        say(f"For the tagger and its mentions, run: hpner verify --review {name} --out DIR")
    if destinations.tables:
        say(f"Saved the tables, which hold your text, to {destinations.tables}")
    print_json(results.as_json(point, destinations.tables))
