"""A corpus with its corrections, as a zip file to download."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from hpner.corpus import writers
from hpner.corpus.corrections import copies
from hpner.corpus.corrections.correction import Correction
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.sidecar import SIDECAR_NAME, sidecar_content, stored_options
from hpner.corpus.splits import Corpus
from hpner.text.sentences import tokens_and_mentions


def as_zip(corpus: Corpus, corrections: Sequence[Correction]) -> bytes:
    """Write each split's file with the corrections that fit it, and mark those that then differ."""
    with_corrections = replace(corpus, corrections=tuple(corrections))
    may_nest = any(stored_options(path).overlaps == "keep" for path in corpus.files.values())
    options = ReadOptions(overlaps="keep" if may_nest else None)
    originals = {name: corpus.split(name) for name in corpus.files}
    changed = []
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, original in originals.items():
            sentences = with_corrections.corrected(name, original)
            written = writers.as_whole_file(sentences, options)
            text = written.text
            if tokens_and_mentions(sentences) != tokens_and_mentions(original):
                changed.append(written.read_back)
                text = copies.with_mark(text, written.suffix)
            archive.writestr(f"{name}{written.suffix}", text)
        if may_nest:
            archive.writestr(SIDECAR_NAME, sidecar_content(options))
    copies.remember(changed, originals.values())
    return content.getvalue()
