"""The libraries that only some users install."""

import shlex
import sys
from types import ModuleType

from hpner.errors import InputError

# As in pyproject.toml. They are named one by one, since hpner's own name is not on PyPI.
EXTRAS = {"hf": "transformers>=5", "cluster": "distributed>=2025.1"}


def missing(extra: str, needed_by: str) -> InputError:
    command = shlex.join([sys.executable, "-m", "pip", "install", EXTRAS[extra]])
    return InputError(f"{needed_by} needs hpner's [{extra}] extra; install it with: {command}")


def import_transformers(needed_by: str = "a Hugging Face model") -> ModuleType:
    try:
        import transformers
    except ImportError:
        raise missing("hf", needed_by) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
