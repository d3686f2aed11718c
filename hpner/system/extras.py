"""The libraries that only some users install."""

import shlex
import subprocess
import sys
from types import ModuleType

from hpner.system import windows
from hpner.system.errors import InputError

# As in pyproject.toml. They are named one by one, since hpner's own name is not on PyPI.
EXTRAS = {"hf": "transformers>=5", "cluster": "distributed>=2025.4"}


def missing(extra: str, needed_by: str, way_round: str = "") -> InputError:
    command = shlex.join([sys.executable, "-m", "pip", "install", EXTRAS[extra]])
    if windows.IS_WINDOWS:  # its shell knows no single quotes, and would take ">" for a redirection
        command = f'{subprocess.list2cmdline([sys.executable])} -m pip install "{EXTRAS[extra]}"'
    return InputError(f"{needed_by} needs the [{extra}] extra.{way_round} To install it: {command}")


def import_transformers(*, for_backbone: bool = False) -> ModuleType:
    try:
        import transformers
    except ImportError:
        if for_backbone:
            way_round = " With --model semi-crf and no --backbone, training needs nothing more."
            raise missing("hf", "a backbone, as in the best recipe,", way_round) from None
        raise missing("hf", "a Hugging Face model") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
