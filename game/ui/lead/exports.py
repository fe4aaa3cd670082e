"""Lead me as a file."""

from game.sources.review import Review
from game.storage.privacy import LEAD_TITLE
from game.storage.review_exports import export_review
from game.storage.saves import SUFFIX
from game.ui.shell import Shell
from solver.work import Work


def saving_file(shell: Shell, review: Review) -> Work[None]:
    shell.host.offer_file(LEAD_TITLE + SUFFIX, (yield from export_review(review)))
