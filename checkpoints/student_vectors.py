"""The word vectors of `distilled`: the other models' table, and a cased one rich in names."""

import json

from hpner.networks.neural.pretrained import hub_table, hub_vectors
from hpner.networks.neural.vectors import PieceTable, WordVectors

UNCASED = "google-bert/bert-base-uncased"
CASED = "FacebookAI/xlm-roberta-base"
_COMPONENTS = 128
_LARGEST_LEVEL = 7  # four bits a number
_WORD_START = "▁"
_SPECIAL_PIECES = 4


def student_vectors() -> WordVectors:
    return WordVectors((*hub_vectors(UNCASED).tables, _latin_table()), f"{UNCASED} and {CASED}")


def _latin_table() -> PieceTable:
    """Make the cased table of Latin pieces alone. The other three in five would not fit."""
    tokenizer_json, table = hub_table(CASED, _COMPONENTS)
    tokenizer = json.loads(tokenizer_json)
    pieces = tokenizer["model"]["vocab"][:-1]  # the last is <mask>
    kept = [at for at, (text, _) in enumerate(pieces) if max(text.replace(_WORD_START, " ")) <= "ÿ"]
    tokenizer["model"]["vocab"] = [pieces[at] for at in kept]
    tokenizer["added_tokens"] = tokenizer["added_tokens"][:_SPECIAL_PIECES]
    return PieceTable.quantized(json.dumps(tokenizer), table[kept], _LARGEST_LEVEL)
