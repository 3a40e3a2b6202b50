"""The whole case as one PDF. Its pictures are shown, and every file travels inside it as it was sent."""

from base64 import b64encode

from django.utils import timezone

from casino.house.models import House, Staff
from casino.records import journal
from casino.records.models import Attachment
from casino.records.pdf import Printout
from tables.disputes.dossier import dossier_of, find


def case_printout(pk: int, *, by: Staff) -> Printout:
    with journal.snapshot():
        dossier, anchor = dossier_of(find(pk)), journal.anchor()
        files = Attachment.objects.filter(record=pk).select_related("withdrawal").order_by("pk")
        standing = {file.pk: file for file in files.filter(withdrawal=None)}
        listed = list(enumerate(files.defer("content", "preview"), 1))
    carried = [(number, standing[file.pk]) for number, file in listed if file.pk in standing]
    context = {
        "dossier": dossier,
        "case": dossier.case,
        "files": listed,
        "pictures": [(n, file, b64encode(file.preview).decode()) for n, file in carried if file.preview],
        "printed_by": str(by),
        "printed_at": timezone.now(),
    }
    # Numbered, because two files may have one name.
    enclosed = [(f"{number:02} {file.name}", bytes(file.content)) for number, file in carried]
    return Printout("disputes/paper.html", House.get(), f"{dossier.case} case", anchor, context, enclosed)
