"""A progress bar whose description obeys no markup."""

from rich import progress
from rich.console import Console
from rich.text import Text

from hpner.system.errors import printable


class _DescriptionColumn(progress.ProgressColumn):
    def render(self, task: progress.Task) -> Text:
        return Text(printable(task.description), no_wrap=True)


def bar_on(console: Console, *, hidden: bool) -> progress.Progress:
    _, *usual_columns = progress.Progress.get_default_columns()  # the bar, share and time left
    return progress.Progress(
        _DescriptionColumn(),
        *usual_columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=hidden or not console.is_terminal,
    )
