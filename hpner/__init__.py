"""High-precision named-entity recognition. `api.py` is imported when a function is first used."""

from typing import TYPE_CHECKING

from hpner.system.errors import InputError

__all__ = ["InputError", "load", "read", "score", "train", "tune", "verify"]

if TYPE_CHECKING:
    from hpner.api import load, read, score, train, tune, verify
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'hpner' has no attribute {name!r}")
        from hpner import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
