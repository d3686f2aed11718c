"""What was made for a corpus, and must not pass to another that takes its name."""

from pathlib import Path

from hpner.models import catalog, registry, removed_corpora
from hpner.models.model import Model
from hpner.system.errors import InputError
from hpner.workspace import jobs
from hpner.workspace.jobs import Job


def jobs_on(corpus: Path) -> list[Job]:
    """List the jobs that read the corpus at this path of the workspace."""
    on_any = jobs.listed()[0].values()
    return [job for job in on_any if Path(job.request.corpus).resolve() == corpus.resolve()]


def clear(corpus: Path) -> None:
    """End a corpus's jobs and take them off the list. Its models stay, as those of no corpus."""
    names = [job.name for job in jobs_on(corpus)]
    jobs.stop(names)
    removed_corpora.record(_models_for(corpus.name))  # only now, since a job may just have finished
    for name in names:
        jobs.forget(name)


def _models_for(corpus: str) -> dict[Path, Model]:
    found = {}
    listed = {"models": catalog.users_models(), "predictions": catalog.predictions()}
    for place, folders in listed.items():
        for folder in folders.values():
            try:
                model = registry.open_model(folder, place)
            except InputError:  # a damaged model is offered on no corpus
                continue
            if model.corpus == corpus:
                found[folder] = model
    return found
