"""Train or adapt a model, and watch its dev F1."""

from hpner.ui import frame, job_list
from hpner.ui.train import form, run_curves

frame.enter()
form.show_form()
job_list.follow(below=run_curves.show)
