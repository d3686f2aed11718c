"""Uploaded files as the text of a review."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from hpner.corpus.inputs.reading import InputReader
from hpner.evaluation.verifying.texts import Texts, inputs_under
from hpner.workspace.unpacking import place_of
from hpner.workspace.uploaded_texts import told_apart
from hpner.workspace.uploads import Staged


def read(
    name: str,
    uploads: Sequence[tuple[str, bytes]],
    reader: InputReader,
    say: Callable[[str], object],
) -> Texts:
    """Read uploads, and number a name that is given again.

    The number would hide the ending, which says how a file is read. So such a file keeps its own
    name, in a folder that has the numbered one.
    """
    numbered_names = told_apart([given for given, _ in uploads])
    placed, numbered_folders = [], set()
    for numbered, (given, content) in zip(numbered_names, uploads, strict=True):
        if numbered == given:
            placed.append((given, content))
        else:
            placed.append((f"{numbered}/{given}", content))
            numbered_folders.add(place_of(numbered).name)
    staged = Staged(placed)
    paths: list[Path] = []
    for top in sorted(staged.folder.iterdir()):
        paths += top.iterdir() if top.name in numbered_folders else [top]

    def name_of(path: Path) -> str:
        top, *rest = path.relative_to(staged.folder).parts
        if top in numbered_folders:
            del rest[0]
        return "/".join([top, *rest])

    inputs = [replace(each, name=name_of(each.path)) for each in inputs_under(paths, say)]
    return Texts.read(name, inputs, reader)
