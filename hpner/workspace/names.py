"""Names for what goes into the workspace. Each is one folder's, and can lead nowhere else."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from hpner.models import catalog
from hpner.system import locations
from hpner.system.errors import InputError, shorten
from hpner.system.files import check_writable, claimed
from hpner.system.windows import allowed_name

_NAME = re.compile(r"\w[\w.+-]{0,79}")
_LONGEST_IN_BYTES = 200
_PATIENCE_SECONDS = 60


def is_a_models(name: str) -> bool:
    """Say whether a name is taken among jobs, models, predictions and results, which share them."""
    folders = [locations.home() / kind for kind in ("jobs", "models", "predictions", "papers")]
    return name in catalog.shipped() or any((folder / name).exists() for folder in folders)


def free_name(wanted: str, is_taken: Callable[[str], bool] = is_a_models) -> str:
    stem = re.sub(r"[^\w.+-]+", "_", wanted).lstrip(".+-")[:70] or "mine"
    stem = stem.encode()[: _LONGEST_IN_BYTES - 10].decode(errors="ignore")
    stem = allowed_name(stem)
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, sys.maxsize))
    return next(name for name in names if not is_taken(name))


@contextmanager
def taking(name: str, is_taken: Callable[[str], bool] = is_a_models) -> Iterator[None]:
    """Hold a name while it is put to use. Of two tabs or servers that ask, one is refused."""
    check_name(name, is_taken)
    with one_at_a_time():
        check_name(name, is_taken)
        yield


def one_at_a_time() -> AbstractContextManager[None]:
    """Lock the workspace, for a change that depends on what it holds."""
    check_writable(locations.home())
    return claimed(locations.home(), _PATIENCE_SECONDS)


def check_name(name: str, is_taken: Callable[[str], bool] = is_a_models) -> None:
    if not _NAME.fullmatch(name) or len(name.encode()) > _LONGEST_IN_BYTES:
        advice = "use up to 80 letters, digits and dashes"
        raise InputError(f"{shorten(name)} cannot be a name; {advice}")
    if allowed_name(name) != name:
        raise InputError(f"Windows allows no folder to be named {name}; choose another name")
    if is_taken(name):
        raise InputError(f"the name {name} is taken; choose another")
