"""`hpner templates`."""

from typing import Annotated

import typer

from hpner.cli.shared.output import print_data
from hpner.training.options import TEMPLATE_SETS, template_text


def templates(
    name: Annotated[str, typer.Argument(metavar="|".join(TEMPLATE_SETS))] = "default",
) -> None:
    """Print a shipped set of feature templates, to edit and give to train --templates."""
    print_data(template_text(name))
