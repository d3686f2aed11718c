import json

import pytest

from tests.corpus.exports import (
    MENTIONS,
    TAGS,
    TEXT,
    TOKENS,
    values,
)


@pytest.mark.parametrize(
    "content",
    [
        f'tokens,ner_tags\n"{TOKENS}","{TAGS}"\n',
        f"tokens,ner_tags\n{str(TOKENS).replace(',', '')},{str(TAGS).replace(',', '')}\n",
        f"sentence;labels\n{' '.join(TOKENS)};{' '.join(TAGS)}\n",
        f'text,id,label\n{TEXT},1,"{json.dumps(values()).replace(chr(34), 2 * chr(34))}"\n',
    ],
    ids=["Python's lists", "numpy's lists", "spaces", "Label Studio's CSV"],
)
def test_a_csv_may_have_a_sentence_on_each_row(read, content):
    assert read(content, "a.csv")[0] == MENTIONS
