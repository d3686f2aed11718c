"""Where a network's weights come from, and under which licences, for a package's card."""

from hpner.networks.config import SHIPPED_MODELS
from hpner.networks.storage.card import Card, read_card
from hpner.system import locations

_APACHE = "Apache License 2.0, https://www.apache.org/licenses/LICENSE-2.0"
_LICENCES = {
    "google-bert/bert-base-uncased": f"Devlin, Chang, Lee and Toutanova 2019; {_APACHE}",
    "sentence-transformers/all-MiniLM-L6-v2": _APACHE,
    "FacebookAI/roberta-base": "Liu et al. 2019; MIT License",
}
_CONLL = (
    "was trained on CoNLL-2003 (Tjong Kim Sang and De Meulder 2003), whose labels are the work of "
    "that shared task's annotators, and whose Reuters text is restricted."
)
_DISTILLED = (
    "It also learnt from model-labelled text: stories of Reuters-21578 (Distribution 1.0; Reuters "
    "Ltd. and Carnegie Group; for research use), and English Wikipedia from WikiNEuRal "
    "(Tedeschi et al. 2021; CC BY-NC-SA 4.0)."
)
_ABOUT_FEATURES = (
    "Its features are hashes of the words and word pairs that recur in that text, and those can be "
    "found again by guessing."
)


def about_origin(origin: str) -> str:
    """Credit the pretrained model or the word vectors that a network holds."""
    if origin in _LICENCES:
        return f"It holds weights derived from {origin} ({_LICENCES[origin]})."
    return f"It holds weights derived from {origin}, whose licence applies to them."


def about_training(card: Card) -> list[str]:
    """Credit a checkpoint's training text, and that of a shipped model that it started from."""
    notes = []
    is_shipped = False
    for name in SHIPPED_MODELS:
        [weights] = read_card(locations.SHIPPED_CHECKPOINTS / name).weights
        is_shipped |= weights in card.weights
        if weights in (*card.weights, card.training.init):
            note = f"It comes from hpner's model {name}, which {_CONLL}"
            notes.append(f"{note} {_DISTILLED}" if name == "distilled" else note)
    if not is_shipped:
        notes.append(f"It was trained on {card.training.corpus}, whose terms may apply to it.")
    if card.network.templates:
        notes.append(_ABOUT_FEATURES)
    return notes
