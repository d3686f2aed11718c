"""A checkpoint's files. Free of torch, so that pages can list models quickly.

Tensor files are named by their content and `model.json` is renamed into place last, so a crash
at any point leaves the old checkpoint or the new one.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from hpner.networks.storage.card import CARD_NAME, Card, damaged, read_card
from hpner.networks.storage.packed import Packed, unpack_seen
from hpner.system import locations
from hpner.system.errors import InputError, naming
from hpner.system.files import digest, write_whole, written
from hpner.text.seen import Seen


def write(packed: Packed, folder: Path, vectors_folder: Path) -> None:
    """Write a checkpoint's files. Its vectors may go above it, for the checkpoints beside it."""
    card = packed.card
    files = dict(zip(_weights_paths(folder, card), packed.weights, strict=True))
    files[vectors_folder / _name("vectors", card.vectors)] = packed.vectors
    if card.seen and packed.seen:
        files[folder / _name("seen", card.seen)] = packed.seen
    for path, content in files.items():
        if not _holds(path, content):  # a shared backbone is large
            write_whole(path, content)
    write_whole(folder / CARD_NAME, card.to_json())


def read(folder: Path, card: Card | None = None) -> Packed:
    """Read a checkpoint. Given a `card`, it reads that very model, or fails if it was replaced."""
    card = card or read_card(folder)
    weights = read_weights(folder, card)
    vectors = _checked_bytes(_vectors_path(folder, card), card.vectors)
    return Packed(card, weights, vectors, _seen_bytes(folder, card))


def read_seen(folder: Path, card: Card) -> Seen | None:
    return unpack_seen(_seen_bytes(folder, card))


def read_weights(folder: Path, card: Card) -> tuple[bytes, ...]:
    return tuple(map(_checked_bytes, _weights_paths(folder, card), card.weights))


def shipped_vectors() -> bytes:
    return read(locations.SHIPPED_CHECKPOINTS / "crf").vectors


def verify(folder: Path, card: Card) -> None:
    """Check the files' digests. A file is read again only if it has been written to since."""
    paths = (*_weights_paths(folder, card), _vectors_path(folder, card))
    for path, sha256 in zip(paths, (*card.weights, card.vectors), strict=True):
        with _reading(path):
            stamp = written(path)
        _verify_once(path, sha256, *stamp)


@contextmanager
def unpacking(folder: Path) -> Iterator[None]:
    """Blame the card for what goes wrong as networks are built from files that match it."""
    try:
        yield
    except (IndexError, KeyError, RuntimeError, TypeError, ValueError):
        raise damaged(folder / CARD_NAME, "it does not describe the weights") from None


@lru_cache(maxsize=4096)
def _verify_once(path: Path, sha256: str, *_written: int) -> None:
    _checked_bytes(path, sha256)


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False


def _seen_bytes(folder: Path, card: Card) -> bytes | None:
    return _checked_bytes(folder / _name("seen", card.seen), card.seen) if card.seen else None


def _weights_paths(folder: Path, card: Card) -> list[Path]:
    return [folder / _name("weights", weights) for weights in card.weights]


def _vectors_path(folder: Path, card: Card) -> Path:
    """Find the checkpoint's own table or, if it has none, one that it shares."""
    name = _name("vectors", card.vectors)
    places = (folder / name, folder.parent / name, locations.SHIPPED_CHECKPOINTS / name)
    return next((path for path in places if path.is_file()), places[0])


def _name(part: str, sha256: str) -> str:
    return f"{part}-{sha256[:12]}.safetensors"


def _checked_bytes(path: Path, sha256: str) -> bytes:
    with _reading(path):
        content = path.read_bytes()
    if digest(content) != sha256:
        raise damaged(path, f"this file does not match its digest in {CARD_NAME}")
    return content


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with naming(path):
        try:
            yield
        except FileNotFoundError:
            if not path.parent.exists():
                raise InputError.at(path.parent, None, "this checkpoint has been removed") from None
            raise damaged(path, "this file is missing") from None
