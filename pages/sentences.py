"""What exactly went wrong, where do the models disagree, and where is the gold at fault?"""

from hpner.ui import corrections, frame, header, widgets
from hpner.ui.sentences import corrected, doubts, editing, lists, search

frame.enter()
view = header.show_all("sentences", with_pins=True, with_train=True)
split = editing.start(view)
stored = corrections.stored(view.corpus.path)
with header.thresholds():
    lists.toggle_doubts()
with widgets.row():
    if stored:
        lists.toggle_corrections()
        corrected.offer_download_and_training(view, stored)

if lists.DOUBTS.value:
    doubts.show(view, split)
elif lists.CORRECTIONS.value and stored:
    corrected.show_list(view, split, stored)
else:
    search.show(view, split)
