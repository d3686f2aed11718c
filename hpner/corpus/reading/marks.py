"""The lines that start a document in a column file."""

import re

from hpner.corpus.reading.source_file import SourceFile
from hpner.text.plain_files import read_parts

DOCUMENT_MARK = re.compile(r'[ \t]*"?(-DOCSTART-|###MEDLINE:|# ?newdoc\b)', re.IGNORECASE)
_WORDS_OF_MARKS = ("-docstart-", "###medline:", "newdoc")
_MARKED_LINE = re.compile(rf"[\r\n]\ufeff?(\w*[,;|])?{DOCUMENT_MARK.pattern}", re.IGNORECASE)
_OVERLAP = 200


def marks_documents(file: SourceFile) -> bool:
    """Look through a whole file for a mark, so that the sentences above it are a document too."""
    if not file.path.is_file():  # a pipe can be read only once
        return False
    text = ""
    for part in read_parts(file.path, file.options.encoding):
        text = text[-_OVERLAP:] + part.lower()
        if any(word in text for word in _WORDS_OF_MARKS) and _MARKED_LINE.search(text):
            return True
    return False
