"""A whole case as one PDF: its own records, the forms that it links, and its files."""

from django.utils import timezone

from casino.house.models import House, Staff
from casino.records import journal
from casino.records.attachments.queries import printed_files
from casino.records.content import contents_of
from casino.web.pdf import Printout
from surveillance.cases.queries.cases import case_file


def case_printout(key: int, *, by: Staff) -> Printout:
    with journal.snapshot():
        found = case_file(by, key)
        linked, files, anchor = contents_of(found.linked), printed_files(found.case.record), journal.anchor()
    context = {
        "file": found,
        "linked": linked,
        "files": files,
        "printed_by": str(by),
        "printed_at": timezone.now(),
    }
    return Printout("cases/paper.html", House.get(), str(found.case.record), anchor, context, files.enclosed)
