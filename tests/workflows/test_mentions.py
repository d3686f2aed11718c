import subprocess
import sys

import numpy as np

import hpner
from hpner import locations
from hpner.workflows.evaluation import running
from hpner.workflows.evaluation.mentions import mentions_of
from hpner.workflows.evaluation.splits import splits
from hpner.workflows.models import workspace
from tests.examples import TINY_CORPUS

FIRST_VIEW = """
import sys
from hpner import locations
from hpner.figures import bars, curves, render, tables
from hpner.models.settings import Settings
from hpner.ui import frame, header
from hpner.ui.trade_off import fine_tuning, live, pins
from hpner.workflows.evaluation import points
from hpner.workflows.evaluation import splits
from hpner.workflows.models import workspace
dev, model = splits.splits(locations.SAMPLE_CORPUS)["dev"], workspace.models()[0]["distilled"]
found = points.evaluate("", model, dev, Settings({"ORG": 0.5}), "ORG").decoded.mentions
print(len(found), {"torch", "numba"} & set(sys.modules))
"""


def neutral(name, corpus, split="dev"):
    return mentions_of(workspace.models()[0][name], splits(corpus)[split], None, 0.0, None)


def test_the_first_view_of_a_later_launch_loads_no_torch():
    count = len(neutral("distilled", locations.SAMPLE_CORPUS))
    printed = subprocess.check_output([sys.executable, "-c", FIRST_VIEW], text=True)
    assert printed == f"{count} set()\n"


def test_kept_mentions_are_the_models_own_even_if_their_file_is_damaged():
    dev = splits(locations.SAMPLE_CORPUS)["dev"]
    fresh = running.decoder(workspace.models()[0]["crf"], dev.text).mentions()
    for damage in (False, False, True):
        for path in locations.home().glob("cache/mentions-*") if damage else ():
            path.write_bytes(path.read_bytes()[:-9])
        np.testing.assert_equal(vars(neutral("crf", locations.SAMPLE_CORPUS)), vars(fresh))


def test_kept_mentions_go_by_content_and_never_by_name(write):
    file, out, scores = write(TINY_CORPUS), locations.home() / "models/mine", []
    for epochs in (2, 5):
        hpner.train(file, "feature-crf", epochs=epochs, out=out, overwrite=True)
        scores.append(neutral("mine", file, "all").score.tolist())
    assert scores[0] != scores[1]
    assert len(neutral("mine", write(f"{TINY_CORPUS}\n{TINY_CORPUS}"), "all")) == 2 * len(scores[1])
