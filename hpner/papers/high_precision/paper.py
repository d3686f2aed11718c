"""What the paper reports on CoNLL-2003 test, in percent."""

# Precision, recall and F1. None stands for all types.
TABLE_1: dict[str, dict[str | None, tuple[float, float, float]]] = {
    "crf": {
        "ORG": (89.5, 87.7, 88.6), "PER": (96.3, 95.4, 95.8), "LOC": (91.8, 93.8, 92.8),
        "MISC": (81.1, 81.3, 81.2), None: (91.06, 90.88, 90.97),
    },
    "ssvm": {
        "ORG": (90.0, 87.7, 88.8), "PER": (95.7, 95.5, 95.6), "LOC": (91.0, 93.7, 92.4),
        "MISC": (80.4, 80.5, 80.4), None: (90.75, 90.79, 90.77),
    },
    "semi-ssvm": {
        "ORG": (89.3, 87.2, 88.2), "PER": (96.0, 95.2, 95.6), "LOC": (92.3, 93.2, 92.8),
        "MISC": (80.1, 81.9, 81.0), None: (90.92, 90.60, 90.76),
    },
}  # fmt: skip

THRESHOLDED = "thresholded CRF"
BOOTSTRAP = "bootstrap CRF"
O_BIAS = "CRF with an O bias"
FINE_TUNED = {"ssvm": "SSVM", "semi-ssvm": "semi-Markov SSVM"}
SEMI_MARKOV = FINE_TUNED["semi-ssvm"]
METHODS = (THRESHOLDED, BOOTSTRAP, O_BIAS, *FINE_TUNED.values())

TABLE_2_PRECISION = {"ORG": 94.5, "PER": 97.9, "LOC": 95.5}
TABLE_2_LENGTHS = ("1", "2", "3+")
TABLE_2_RECALL = {
    ("ORG", THRESHOLDED): (84.94, 78.16, 75.57),
    ("ORG", SEMI_MARKOV): (84.57, 80.40, 83.52),
    ("PER", THRESHOLDED): (81.73, 97.74, 91.18),
    ("PER", SEMI_MARKOV): (81.54, 99.02, 95.59),
    ("LOC", THRESHOLDED): (92.90, 90.82, 60.00),
    ("LOC", SEMI_MARKOV): (92.06, 91.79, 64.00),
}
SEGMENT_CAP = 7
