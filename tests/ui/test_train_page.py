import pytest

from hpner.training import gpu
from hpner.workspace import jobs
from tests.ui.driver import choice, opened, press


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)
    return lambda: [job.request.options for job in jobs.listed()[0].values()]


def test_a_gpu_is_offered_only_where_there_is_one(started, monkeypatch):
    monkeypatch.setattr(gpu, "is_usable", lambda: False)
    app = opened("train", model="crf")
    assert choice(app, "Device").options == ["CPU"]
    monkeypatch.setattr(gpu, "is_usable", lambda: True)
    press(choice(app.run(), "Device").select("cuda").run(), "Start training")
    assert [options.device for options in started()] == ["cuda"]


def test_the_address_gives_every_option_and_another_model_drops_those_that_it_lacks(started):
    query = {"train_model": "feature-crf", "train_trainer": "lbfgs", "train_l2": "0.1"}
    app = opened("train", model="crf", train_epochs="7", train_seed="4", train_memory="3", **query)
    [options] = press(app, "Start training") and started()
    assert (options.model, options.trainer, options.l2) == ("feature-crf", "lbfgs", 0.1)
    assert (options.epochs, options.seed, options.memory) == (7, 4, 3)
    choice(app, "Model").select("perceptron").run()
    assert choice(app, "Trainer").value == "averaged" and not [*app.warning, *app.error]
