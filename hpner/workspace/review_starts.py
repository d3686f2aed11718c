"""Starting a review in the workspace, or finding that it has begun.

The model and the text decide the sample, so starting again never draws a luckier one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral

from hpner.evaluation.verifying import sampling
from hpner.evaluation.verifying.review import Aim, Item, Mark, Review
from hpner.evaluation.verifying.texts import Texts
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError, counted
from hpner.system.files import check_writable, json_digest
from hpner.workspace import names, reviews

_SEED_DIGITS = 12


@dataclass(frozen=True)
class Request:
    tagger: Tagger
    settings: Settings
    texts: Texts
    aim: Aim
    device: str = "auto"
    given_seed: int | None = None

    def __post_init__(self) -> None:
        seed = self.given_seed
        if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
            raise InputError(f"a seed is a whole number from 0 up, not {seed!r}")

    @property
    def seed(self) -> int:
        if self.given_seed is not None:
            return int(self.given_seed)
        subject = [self.tagger.model.identity, self.texts.collection.fingerprint]
        return int(json_digest(subject)[:_SEED_DIGITS], 16)

    def is_that_of(self, review: Review) -> bool:
        plan = review.plan
        return bool(
            plan
            and plan.identity == self.tagger.model.identity
            and plan.collection.fingerprint == self.texts.collection.fingerprint
            and (plan.settings, plan.aim, plan.seed) == (self.settings, self.aim, self.seed)
            and plan.splitter == sampling.splitter_of(self.tagger)
        )

    def draw(self, advance: sampling.Advance | None = None) -> tuple[Review, sampling.Found]:
        """Tag the collection and draw the sample, and store nothing."""
        name = catalog.without_path(self.tagger.name)  # an export holds no path
        tagger = replace(self.tagger, name=name).loaded(self.device, for_promise=True)
        tagged = sampling.tag(tagger, self.settings, self.texts, advance)
        return sampling.draw(tagged, self.aim, self.seed)


def start(request: Request, say: Callable[[str], object], advance: sampling.Advance) -> str:
    """Give the name of the review that a request asks for, which is made if it is new.

    A new one takes over the marks that its mentions have in others of this model and text.
    """
    begun = _begun(request)
    if begun:
        say(f"This is the review {begun}, which had already begun.")
        return begun
    _tell_of_changed_text(request, say)
    check_writable(locations.home())
    review, found = request.draw(advance)
    with names.one_at_a_time():
        begun = _begun(request)  # another tab may have been quicker
        if begun:
            return begun
        review = _with_earlier_marks(review)
        name = names.free_name(f"{review.tagger}-on-{review.text}", reviews.is_taken)
        reviews.store(name, review, found, request.tagger.model)
    if review.marked:
        taken = counted(review.marked, "mark")
        say(f"It takes over {taken} from your other reviews of this model on this text.")
    return name


def start_named(request: Request, name: str) -> None:
    """Make a review under this name, with no marks. One that is there must be the same."""
    if reviews.is_taken(name):
        if not request.is_that_of(reviews.read(name)):
            cause = "it is of another model, text or aim; give those again, or another name"
            raise InputError(f"the review {name} cannot go on: {cause}")
        return
    names.check_name(name, reviews.is_taken)
    check_writable(locations.home())
    review, found = request.draw()
    with names.taking(name, reviews.is_taken):
        reviews.store(name, review, found, request.tagger.model)


def _begun(request: Request) -> str | None:
    stored, _ = reviews.readable()
    return next((name for name, review in stored.items() if request.is_that_of(review)), None)


def _tell_of_changed_text(request: Request, say: Callable[[str], object]) -> None:
    now = request.texts.collection
    for name, review in reviews.readable()[0].items():
        plan = review.plan
        if not plan or plan.identity != request.tagger.model.identity:
            continue
        if plan.collection.name == now.name and plan.collection.fingerprint != now.fingerprint:
            changed = f"The text of {now.name} has changed since the review {name}"
            say(f"{changed}, so this is a new one. That one stays, for the text as it was.")
            return


def _with_earlier_marks(review: Review) -> Review:
    def key(item: Item) -> tuple[object, ...]:
        return item.start, item.before, item.mention, item.after, item.type

    earlier: dict[tuple[object, ...], Mark] = {}
    for other in reviews.related(review).values():  # the latest first, whose marks prevail
        for item, mark in zip(other.items, other.marks, strict=True):
            if mark is not None:
                earlier.setdefault(key(item), mark)
    return review.with_marks([earlier.get(key(item)) for item in review.items])
