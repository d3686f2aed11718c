"""What precision can I promise on my own text, which has no labels?"""

from hpner.ui import frame
from hpner.ui.review import form, listing, marking, result, sheet

frame.enter()
name = listing.opened()
if name:
    review = listing.show_heading(name)
    marking.show(name, review)
    if review.is_done:
        result.show(name, review)
    else:
        sheet.show(name, review)
else:
    form.show()
    listing.show_all()
