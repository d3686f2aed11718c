"""What to train, as a user asks for it. Free of torch, so that a bad option is refused at once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from hpner.decoding.costs import Costs
from hpner.networks.config import DEFAULT_EPOCHS, DEFAULT_MEMBERS, preset, why_no_costs
from hpner.networks.templates import parse_templates
from hpner.system import locations
from hpner.system.errors import InputError, check_range, shorten
from hpner.text.plain_files import read_text

WIDEST_SEGMENT = 100
TEMPLATE_SETS = ("default", "conll2002", "biomedical")
TRAINERS = {"feature-crf": ("sgd", "lbfgs"), "perceptron": ("averaged", "plain")}  # defaults first
BEST = "best"  # the best recipe, which users name as they would a model
BEST_MODEL = "semi-crf"
BEST_BACKBONE = "FacebookAI/roberta-base"
BEST_MEMBERS = 3
MOST_TOKENS_TUNED_ON_A_CPU = 20_000  # by the best recipe, unless it is told otherwise
# What is trained when the user names no model.
DEFAULT_FOR_COMMAND = BEST
DEFAULT_FOR_THE_PAGE = BEST_MODEL  # it takes minutes, and needs no download or folder
LBFGS_EPOCHS, BACKBONE_EPOCHS, FINE_TUNING_EPOCHS = 100, 8, 4
DEFAULT_COPIES, COPIES_RANGE = 1, (1, 100)
DEFAULT_L2, L2_RANGE = 0.05, (0.0, 100.0)
DEFAULT_DROPOUT, DROPOUT_RANGE = 0.3, (0.0, 0.9)
DEFAULT_MEMORY = 2.0
PIECE_LENGTH_RANGE = (1.5, 1e9)
CURVE_SEEDS = 10
CROSS_VALIDATED = "cv"
PAPERS_L2_VALUES = (0.005, 0.01, 0.05, 0.1)
Paper = Literal["high-precision", "structure-regularization"]
PAPERS_FIRST_MODELS: dict[Paper, str] = {
    "high-precision": "crf",
    "structure-regularization": "feature-crf",
}
_FOR_FEATURE_MODELS = ("templates", "rich_edges", "trainer", "l2", "dropout", "memory")


@dataclass(frozen=True)
class Options:
    """How to train one model. None is an option's default: see docs/models.md."""

    model: str
    epochs: int | None = None
    seed: int = 0
    device: str = "auto"
    vectors: str | None = None
    init: str | None = None
    max_width: int | None = None
    costs: Costs | None = None  # train at these alone, as in the paper, and not for all costs
    resample: bool = False  # train on a bootstrap sample of the sentences, which the seed draws
    piece_length: float | None = None
    templates: tuple[str, ...] | None = None  # parsed
    rich_edges: bool | None = None
    trainer: str | None = None
    l2: float | Literal["cv"] | None = None
    dropout: float | None = None
    memory: float | None = None  # in GB
    backbone: str | None = None
    fine_tune: bool | None = None

    def __post_init__(self) -> None:
        _, structure, objective = preset(self.model)
        if self.epoch_count < 1:
            raise InputError(f"the epochs must be 1 or more, not {self.epochs}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"the seed must be from 0 to 2^63 - 1, not {self.seed}")
        if self.costs and not preset(self.model).has_costs:
            raise InputError(f"{self.model} is trained {why_no_costs(objective)}")
        if self.max_width is not None and structure == "chain":
            raise InputError(f"--max-width caps a segment, and {self.model} has no segments")
        if self.max_width is not None and not 1 <= self.max_width <= WIDEST_SEGMENT:
            raise InputError(f"--max-width must be from 1 to {WIDEST_SEGMENT}")
        if self.piece_length is not None:
            check_range("the piece length", self.piece_length, PIECE_LENGTH_RANGE)
        if self.has_features:
            self._check_features()
        else:
            self._check_neural()

    @property
    def has_features(self) -> bool:
        return preset(self.model).encoder == "features"

    @property
    def training_device(self) -> str:
        """Where to train. A feature model's many tiny steps suit the CPU's compiled loop."""
        return "cpu" if self.has_features and self.device == "auto" else self.device

    @property
    def epoch_count(self) -> int:
        """The number of epochs, as given or by default."""
        if self.epochs is not None:
            return self.epochs
        if self.fine_tune or self.backbone:
            return FINE_TUNING_EPOCHS if self.fine_tune else BACKBONE_EPOCHS
        return LBFGS_EPOCHS if self.trainer == "lbfgs" else DEFAULT_EPOCHS

    def _check_neural(self) -> None:
        given = [f"--{name}" for name in ("init", "backbone", "vectors") if getattr(self, name)]
        if len(given) > 1:
            raise InputError(f"a model given to {given[0]} brings its own vectors; drop {given[1]}")
        if self.fine_tune and not (self.backbone or self.init):
            raise InputError("--fine-tune trains a backbone; name one with --backbone")
        for name in _FOR_FEATURE_MODELS:
            if getattr(self, name) is not None:
                option = name.replace("_", "-")
                raise InputError(f"--{option} is for {' and '.join(TRAINERS)}, not {self.model}")

    def _check_features(self) -> None:
        if self.vectors:
            raise InputError(f"{self.model} takes no word vectors; drop --vectors")
        if self.backbone or self.fine_tune:
            raise InputError(f"{self.model} takes no backbone; take a neural model, such as crf")
        if self.init and (self.templates or self.rich_edges is not None):
            raise InputError("a model given to --init brings its own templates and edges")
        if self.trainer not in (None, *TRAINERS[self.model]):
            trainers = " or ".join(TRAINERS[self.model])
            given = shorten(str(self.trainer))
            raise InputError(f"{self.model}'s trainer is {trainers}, not {given}")
        if self.trainer == "lbfgs" and (self.piece_length or self.dropout):
            option = "--piece-length" if self.piece_length else "--dropout"
            cause = f"L-BFGS needs the same objective at every pass, which {option} would change"
            raise InputError(f"{cause}; use --trainer sgd")
        if self.l2 is not None and self.model == "perceptron":
            raise InputError("a perceptron has no L2 penalty; drop --l2")
        if isinstance(self.l2, str) and self.l2 != CROSS_VALIDATED:
            raise InputError(f"--l2 takes a number or {CROSS_VALIDATED}, not {shorten(self.l2)}")
        if isinstance(self.l2, int | float):
            check_range("the L2 penalty", self.l2, L2_RANGE)
        check_range("the dropout", self.dropout or 0, DROPOUT_RANGE)
        if self.memory is not None and not self.memory > 0:
            raise InputError(f"--memory must be above 0, not {self.memory:g}")


def options_for(model: str, **given: Any) -> Options:
    """Give the options for what a user names as `--model`: for the best recipe, each member's."""
    if model != BEST:
        return Options(model, **given)
    if not any(given.get(name) for name in ("backbone", "vectors", "init")):
        given["backbone"] = BEST_BACKBONE
    return Options(BEST_MODEL, **given)


def student_options(vectors: str | None, backbone: str | None, **given: Any) -> Options:
    """Give a student's options. By default, it starts from the shipped one."""
    if vectors:
        return Options(BEST_MODEL, vectors=vectors, backbone=backbone, **given)
    init = None if backbone else str(locations.SHIPPED_CHECKPOINTS / "distilled")
    return Options(BEST_MODEL, init=init, backbone=backbone, fine_tune=True, **given)


@dataclass(frozen=True)
class Scale:
    """How much of a paper's experiments to run. The last two default to the paper's own."""

    seeds: int = 3
    members: int = DEFAULT_MEMBERS
    tuning_epochs: int = 20

    def __post_init__(self) -> None:
        if self.tuning_epochs < 1:
            raise InputError(f"the tuning epochs must be 1 or more, not {self.tuning_epochs}")


def template_text(name: str | Path) -> str:
    """Read a file of templates, or a shipped set. A file wins over a set's name."""
    path = locations.user_path(name)
    if name in TEMPLATE_SETS and not path.is_file():
        path = locations.TEMPLATES / f"{name}.txt"
    if not path.exists():
        cause = f"no such file; give a file of templates, or one of {', '.join(TEMPLATE_SETS)}"
        raise InputError.at(name, None, cause)
    return read_text(path, "UTF-8")  # --encoding is for the corpus alone


def read_templates(name: str | Path) -> tuple[str, ...]:
    return parse_templates(template_text(name), str(name))
