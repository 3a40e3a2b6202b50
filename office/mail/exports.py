"""What mail says. Nothing that was typed on a form goes into it, since any such text can name a player."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify

from casino.house.models import House
from casino.records import journal, levels
from casino.records.models import Notice, Revision
from casino.web import pdf
from casino.web.templatetags.figures import moment
from office.reports.exports import printouts
from office.reports.queries import days
from office.reports.queries.reports import Summary, summarise

# The same for an incident, a report in confidence and a surveillance note, so that it gives none away.
OTHER_URGENT_HEADING = "Something has been reported that needs a manager now"
Attachment = tuple[str, bytes, str]


def heading_of(notice: Notice) -> str:
    return levels.URGENT.get(notice.kind, OTHER_URGENT_HEADING)


def urgent_body(heading: str, moments: Sequence[datetime]) -> str:
    return (
        f"{heading}.\n\nRaised on {'; '.join(map(moment, moments))} ({House.get().time_zone}).\n"
        "Mail gives no details. They are in Pitbook, under Waiting for me, for those whom it concerns.\n\n"
        f"Anchor: {journal.anchor()}\n"
    )


def title_of(revision: Revision) -> str:
    name = f"{revision.shift.name} shift report" if revision.shift else "Day report"
    return f"{name}, {revision.day}, revision {revision.number}"


def report_message(revision: Revision) -> tuple[str, list[Attachment]]:
    """A day's revision in words, and a PDF of it and of each shift's that was made with it."""
    made = Revision.objects.filter(day=revision.day, entry=revision.entry).select_related("day", "shift")
    reports = [
        summarise(each.day, shift=each.shift, revision=each.number)
        for each in sorted(made, key=lambda each: each.shift.position if each.shift else -1)
    ]
    files = [_printout(each) for each in reports]
    titles = [each.title for each in files]
    with timezone.override(reports[0].house.zone):
        body = render_to_string("mail/report.txt", {**files[0].context, "titles": titles})
    if not pdf.available():
        return body, []
    return body, [(f"{slugify(each.title)}.pdf", each.pdf(), pdf.PDF_TYPE) for each in files]


def _printout(summary: Summary) -> pdf.Printout:
    assert summary.revision
    exceptions = levels.with_level(days.exceptions(summary.day, summary.shift, as_of=summary.entry))
    counts = Counter(exceptions.values_list("level", flat=True))
    context = {
        **printouts.front_page(summary),
        "blocks": printouts.result_blocks(summary.results, whole="Shift" if summary.shift else "Day"),
        "exceptions": ", ".join(f"{counts[level]} {level.code}" for level in sorted(counts)) or "none",
    }
    return pdf.Printout(
        "mail/report.html", summary.house, title_of(summary.revision), summary.anchor, context
    )
