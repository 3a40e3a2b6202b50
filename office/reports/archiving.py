"""Keeping each finished report's PDF, once."""

from django.utils import timezone

from casino.records import journal
from casino.records.models import Archive, Revision
from casino.web import pdf
from office.reports import paper
from office.reports.report import build


def due() -> list[int]:
    """The revisions that have no PDF yet, newest first."""
    return list(Revision.objects.filter(archive=None).order_by("-pk").values_list("pk", flat=True))


def archive(revision_id: int) -> bytes:
    """A revision's PDF. However many ask at once, one rendering is kept, and all of them get that one."""
    if kept := _kept(revision_id):
        return kept
    pdf.require()
    revision = Revision.objects.select_related("day", "shift").get(pk=revision_id)
    # Rendering takes seconds, and the tables must not wait for it.
    content = paper.printout(build(revision.day, shift=revision.shift, revision=revision.number)).pdf()
    with journal.writing("archive_report", by=None, now=timezone.now()) as entry:
        if kept := _kept(revision_id):
            return kept
        journal.add(Archive(revision=revision, pdf=content, at=entry.now))
    return content


def _kept(revision_id: int) -> bytes | None:
    content = Archive.objects.filter(revision=revision_id).values_list("pdf", flat=True).first()
    return None if content is None else bytes(content)
