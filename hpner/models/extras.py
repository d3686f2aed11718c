"""A library that only some users install."""

from types import ModuleType

from hpner.errors import InputError


def import_transformers() -> ModuleType:
    try:
        import transformers
    except ImportError:
        cause = "Hugging Face models need transformers: pip install '.[hf]' in hpner's folder"
        raise InputError(cause) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
