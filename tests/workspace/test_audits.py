import random

import pytest

from hpner.workspace import audits


def test_an_audit_draws_evenly_and_keeps_each_mark(sample_dev, monkeypatch):
    monkeypatch.setattr("random.SystemRandom", lambda: random.Random(0))
    name = audits.start("crf", "notes", sample_dev, ["ORG", "PER"], 200)
    audit = audits.read_audit(name)
    assert (audit.total, len(audit.items)) == (170 + 169, 200)
    assert sum(item.type == "ORG" for item in audit.items) == pytest.approx(100, abs=12)
    for index, mark in [(0, True), (0, False), (1, False), (2, True), (3, None)]:
        audits.mark(name, index, mark)
    assert audits.read_audit(name).marks == (True, False)
