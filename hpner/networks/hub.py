"""Calls to transformers and its hub, with their errors in one line. No model's own code is run."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from hpner.system.errors import InputError, shorten
from hpner.system.extras import import_transformers

CONFIG_NAME = "config.json"


def download(name: str, file: str, alternative: str) -> str:
    """Fetch a model's file and give its path. `alternative` is what else `name` could have been."""
    from huggingface_hub import hf_hub_download  # slow to import, and seldom needed

    try:
        return hf_hub_download(name, file)
    except Exception as error:  # the client raises its own, its HTTP library's and the system's
        cause = f"no such {alternative}, and no Hugging Face model of this name could be fetched"
        raise InputError.at(name, None, f"{cause} ({type(error).__name__})") from error


def latest_commit(name: str) -> str:
    import_transformers()
    return Path(download(name, CONFIG_NAME, "checkpoint")).parent.name


def classifier_labels(source: str, revision: str | None) -> tuple[str, ...]:
    """Read a token classifier's labels from its configuration, and refuse any other model."""
    with loading(source):
        load_config = import_transformers().AutoConfig.from_pretrained
        config = load_config(source, revision=revision, trust_remote_code=False)
    architectures = config.architectures or []
    if architectures and not any("TokenClassification" in name for name in architectures):
        cause = f"it is a {architectures[0]}, and not a model for token classification"
        raise InputError.at(source, None, cause)
    return labels_of(config)


def labels_of(config: object) -> tuple[str, ...]:
    return tuple(str(label) for _, label in sorted(vars(config)["id2label"].items()))


def tokenizer_of(source: str, revision: str | None) -> object:
    tokenizer = import_transformers().AutoTokenizer.from_pretrained(
        source, add_prefix_space=True, revision=revision, trust_remote_code=False
    )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError.at(source, None, "its tokenizer's files are missing")
    if not hasattr(tokenizer, "backend_tokenizer"):  # a checkpoint stores it as tokenizer.json
        cause = f"its {type(tokenizer).__name__} has no fast version, which hpner needs"
        raise InputError.at(source, None, f"{cause}; take another model")
    return tokenizer


def check_whole(source: str, missing: Collection[str]) -> None:
    """Refuse a model that lacks weights, which transformers would fill at random."""
    if missing:
        raise InputError.at(source, None, f"it has no weights for {min(missing)}")


@contextmanager
def loading(source: str) -> Iterator[None]:
    """Turn any error in the block into a message about this model."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # transformers passes on the errors of a dozen libraries
        cause = f"it cannot be loaded ({type(error).__name__}: {shorten(str(error), 200)})"
        if "trust_remote_code" in str(error):
            cause = "it needs code of its own, which hpner never runs"
        raise InputError.at(source, None, cause) from error
