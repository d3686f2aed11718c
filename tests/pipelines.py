"""Tiny spaCy pipelines, which the tests build."""

import spacy
from spacy.training import Example

EXAMPLES = {
    "Ilse Varga joined Kestrel Rail in Oslo.": [
        (0, 10, "PERSON"),
        (18, 30, "ORG"),
        (34, 38, "GPE"),
    ],
    "Oslo is far from Dunedin.": [(0, 4, "GPE"), (17, 24, "GPE")],
    "On Monday, Anna Berg left Halstad Bank.": [
        (3, 9, "DATE"),
        (11, 20, "PERSON"),
        (26, 38, "ORG"),
    ],
    "Nobody came to the Oslo-based office.": [(19, 23, "GPE")],
}
_SMALL = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 16,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
}


def save_ruler(folder, patterns):
    pipeline = spacy.blank("en")
    rules = [{"label": type_, "pattern": name} for name, type_ in patterns.items()]
    pipeline.add_pipe("entity_ruler").add_patterns(rules)
    pipeline.to_disk(folder)
    return folder


def save_trained(folder, component="ner", steps=40):
    """Half trained, so that its scores differ. A spancat also learns Oslo inside a longer span."""
    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    config = {"model": {"tok2vec": _SMALL}}
    if component != "spancat":
        model = {"@architectures": "spacy.TransitionBasedParser.v2", "state_type": "ner"}
        model |= {"extra_state_tokens": False, "hidden_width": 16, "maxout_pieces": 2}
        config["model"] |= model | {"use_upper": True}
    else:
        config["model"] |= {
            "@architectures": "spacy.SpanCategorizer.v1",
            "reducer": {"@layers": "spacy.mean_max_reducer.v1", "hidden_size": 32},
            "scorer": {"@layers": "spacy.LinearLogistic.v1"},
        }
    pipeline.add_pipe(component, config=config)
    examples = []
    for text, spans in EXAMPLES.items():
        nested = [(19, 29, "MISC")] if text.startswith("Nobody") else []
        gold = {"spans": {"sc": spans + nested}} if component == "spancat" else {"entities": spans}
        examples.append(Example.from_dict(pipeline.make_doc(text), gold))
    optimizer = pipeline.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(steps):
        pipeline.update(examples, sgd=optimizer)
    pipeline.to_disk(folder)
    return folder
