"""`hpner ensemble`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options, output
from hpner.cli.shared.options import named
from hpner.corpus.splits import Corpus
from hpner.models import folders
from hpner.models.kinds.ensemble import Ensemble
from hpner.models.renaming import renamed_together

_ABOUT_MODELS = "Any models. A vote takes files of predictions too."
_ABOUT_CORPUS = "Its dev split sets how scores are pooled. For a vote, the predictions' text."


def ensemble(
    models: Annotated[list[str], typer.Argument(help=_ABOUT_MODELS)],
    out: options.Out,
    vote: Annotated[bool, named("--vote", "Score a mention by its share of votes.")] = False,
    corpus: Annotated[Path | None, typer.Option(help=_ABOUT_CORPUS, parser=options.path)] = None,
    map_: options.Renames = None,
    overwrite: options.Overwrite = False,
    *,
    reading: option_groups.Reading,
) -> None:
    """Make one model of several, which gives each mention their mean score or share of votes."""
    opened = Corpus.open(corpus, reading) if corpus else None
    renames = options.parsed_renames(map_)
    folders.check_destination(out, Ensemble, overwrite=overwrite)

    from hpner.evaluation.splits import Split
    from hpner.workspace import voting

    splits = {name: Split(opened, name) for name in opened.evaluation_splits} if opened else {}
    systems = [voting.system_named(name, splits, reading) for name in models]
    members = renamed_together(systems, renames)
    printed: dict[str, object] = {"checkpoint": str(out), "members": len(members)}
    if vote:
        made = voting.vote_of(members, opened.name if opened else None, splits.values())
        with folders.saving(out, Ensemble, overwrite=overwrite) as staged:
            made.save(staged)
        note = voting.about_types(dict(zip(models, members, strict=True)))
        if note:
            output.say(f"{note} If some mean the same, rename them with --map.")
        output.print_json(printed | {"vote": True})
        return

    from hpner.training.ensembles import combine

    made = combine(members, out, opened, overwrite=overwrite)
    fitted = {"echo": made.pooling.equal_strings_weight, "floor": made.pooling.least_score}
    output.print_json(printed | {"members": len(made.members), **fitted})
