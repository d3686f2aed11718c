"""Train or adapt a model, and watch its dev F1."""

from hpner.ui import frame, job_list
from hpner.ui.train import form, overlay

frame.enter()
form.show_form()
job_list.follow(below=overlay.show)
