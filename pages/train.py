"""Train or adapt a model, and watch its dev F1."""

from hpner.ui import frame, job_list, training_form

frame.enter()
training_form.show_form()
job_list.show_all()
