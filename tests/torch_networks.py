"""A checkpoint on torch, as a GPU runs it. On a CPU, `hpner.load` gives its portable form."""

from hpner.models import catalog
from hpner.models.tag_files import shares
from hpner.networks.storage import weights


def network_of(model, device="cpu"):
    return weights.load(catalog.folder_of(model), device).network


def load_on_torch(monkeypatch):
    """Have checkpoints load as they do beside a GPU, though they stay on the CPU."""
    monkeypatch.setattr("hpner.models.kinds.checkpoint._is_a_gpu", lambda _: True)
    # An earlier test may have left the model loaded without torch.
    monkeypatch.setattr(shares, "_loaded", shares._loaded.__wrapped__)
