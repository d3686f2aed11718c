"""Deleting a user's own results of one paper."""

from collections.abc import Mapping
from pathlib import Path

from hpner.papers.storage.results import CURVES_NAME, TRIALS_FOLDER
from hpner.system import locations
from hpner.system.files import claimed, contents, remove
from hpner.workspace import adding


def removable(listed: Mapping[str, Path]) -> dict[str, Path]:
    """Keep the results that are the user's own."""
    return {name: path for name, path in listed.items() if path.parent != locations.SHIPPED_RESULTS}


def remove_results(path: Path) -> None:
    """Delete a file of results and the runs behind it. The other paper's may share its folder."""
    folder = path.parent
    with claimed(folder):
        everything = contents(folder)
        of_curves = everything & {CURVES_NAME, TRIALS_FOLDER}
        of_this_paper = of_curves if path.name == CURVES_NAME else everything - of_curves
        # The results go last, so that a removal that fails can be tried again.
        for name in [*(of_this_paper - {path.name}), path.name]:
            remove(folder / name)
    if of_this_paper == everything:
        adding.remove(folder)
