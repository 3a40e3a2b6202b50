"""The whole case as one PDF."""

from django.utils import timezone

from casino.house.models import House, Staff
from casino.records import journal
from casino.records.attachments.queries import printed_files
from casino.web.pdf import Printout
from tables.disputes.queries.cases import get_case_or_404
from tables.disputes.queries.reports import dossier_of


def case_printout(pk: int, *, by: Staff) -> Printout:
    with journal.snapshot():
        case = get_case_or_404(pk)
        dossier, files, anchor = dossier_of(case), printed_files(case.record), journal.anchor()
    context = {
        "case": case,
        "dossier": dossier,
        "files": files,
        "printed_by": str(by),
        "printed_at": timezone.now(),
    }
    return Printout("disputes/paper.html", House.get(), f"{case} case", anchor, context, files.enclosed)
