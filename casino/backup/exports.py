"""An auditor's export of a period. Its spreadsheets are made by the script that verifies them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib import resources
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.apps import apps
from django.db.models import Max, Min
from django.utils import timezone

from casino.backup import verify_export as script
from casino.backup.files import new_file
from casino.house.models import Currency, Shift
from casino.records import journal
from casino.records.models import Archive, Attachment, JournalEntry, Record, Revision
from casino.records.models.journal import FIRST_HASH
from casino.records.record_types import closed_forms
from casino.refusals import Invalid, Refused

BATCH_ROWS = 200


@dataclass(frozen=True)
class Exported:
    anchor: str
    findings: list[str]
    shown: list[str]
    # Finished reports that have no PDF yet.
    unarchived: int


def export(path: Path, since: date, until: date, *, with_closed: bool = False) -> Exported:
    """Both days are included. It is verified as written, and kept even with findings, which are evidence."""
    if until < since:
        raise Invalid(f"The period ends on {until}, before it begins. Swap --from and --to.")
    with new_file(path) as stream, journal.snapshot():
        try:
            manifest = _manifest(since, until)
            if not with_closed:
                _check_nothing_is_closed(manifest)
            with ZipFile(stream, "w") as package:
                period = _write(package, manifest)
            with ZipFile(stream) as package:
                findings, shown = script.check(package, [])
        except (*script.UNREADABLE, JournalEntry.DoesNotExist) as error:
            advice = "See what is wrong with `pitbook verify`, and give the auditor a backup."
            raise Refused(f"The period's journal is too damaged to export. {advice}") from error
    return Exported(
        manifest["anchor"], findings, shown, len(set(period.reports.values()) - set(period.files))
    )


def _check_nothing_is_closed(manifest: script.Row) -> None:
    """No entry can be left out, or the chain would not verify."""
    entries = manifest["first_entry"], int(manifest["anchor"].partition(":")[0])
    closed = Record.objects.filter(form__in=closed_forms())
    files = Attachment.objects.filter(record__in=closed.values("pk"))
    if any(each.filter(entry__range=entries).exists() for each in (closed, files)):
        raise Refused(
            "The period's journal holds cases or reports of suspicious activity, and none can be left out. "
            "Give --with-closed-registers if its reader may see them, or else give them the inspector's pack."
        )


def _entries(since: date, until: date) -> tuple[int, int]:
    """From the start of the first day to the next day's, or to the last that was written of any of them."""
    shifts = Shift.objects.filter(day__date__range=(since, until))
    first = shifts.aggregate(first=Min("entry"))["first"]
    if first is None:
        known = Shift.objects.aggregate(first=Min("day__date"), last=Max("day__date"))
        days = (
            "Its days run from {first} to {last}.".format_map(known) if known["first"] else "It has none yet."
        )
        raise Invalid(f"The casino has no gaming day from {since} to {until}. {days}")
    if not Shift.objects.filter(day__date__lt=since).exists():
        first = 1
    next_day = Shift.objects.filter(day__date__gt=until).aggregate(first=Min("entry"))["first"]
    if next_day is None:
        return first, journal.head().entry
    records = Record.objects.filter(shift__in=shifts)
    ends = [
        *shifts.aggregate(Max("entry"), Max("day__signed_off")).values(),
        *records.aggregate(Max("entry"), Max("standing__effect_entry"), Max("standing__void_entry")).values(),
        *records.aggregate(Max("signatures__entry")).values(),
        *records.aggregate(Max("attachments__entry")).values(),
        *Revision.objects.filter(day__date__range=(since, until))
        .aggregate(Max("entry"), Max("archive__entry"))
        .values(),
    ]
    return first, max([next_day - 1, *filter(None, ends)])


def _manifest(since: date, until: date) -> script.Row:
    first, last = _entries(since, until)
    return {
        "format": script.FORMAT,
        "version": script.VERSION,
        "from": since.isoformat(),
        "to": until.isoformat(),
        "first_entry": first,
        "previous_hash": FIRST_HASH if first == 1 else journal.anchor(first - 1).partition(":")[2],
        "anchor": journal.anchor(last),
        "currencies": list(Currency.objects.values("id", "code", "decimals")),
        "tables": list(apps.get_model("tables", "Table").objects.order_by("id").values("id", "name")),
    }


def _lines(first: int, last: int) -> Iterator[bytes]:
    entries = JournalEntry.objects.filter(entry__range=(first, last)).order_by("entry")
    for entry_hash, text in entries.values_list("hash", "text").iterator(BATCH_ROWS):
        yield f"{entry_hash} {text}\n".encode()


def _write(package: ZipFile, manifest: script.Row) -> script.Period:
    lines = partial(_lines, manifest["first_entry"], int(manifest["anchor"].partition(":")[0]))
    period = script.Period(manifest, lines)
    _add(package, script.MANIFEST, [json.dumps(manifest, indent=2).encode()])
    _add(package, script.SCRIPT, [resources.files(__package__).joinpath("verify_export.py").read_bytes()])
    _add(package, script.JOURNAL, lines())
    for name, parts in period.sheets().items():
        _add(package, name, parts)
    contents = {
        "archive": Archive.objects.values_list("pdf", flat=True),
        "attachment": Attachment.objects.values_list("content", flat=True),
    }
    for name, (table, key, _) in period.files.items():
        _add(package, name, map(bytes, contents[table].filter(pk=key)))
    return period


def _add(package: ZipFile, name: str, parts: Iterable[bytes]) -> None:
    member = ZipInfo(name, timezone.now().timetuple()[:6])
    member.compress_type = ZIP_DEFLATED
    with package.open(member, "w", force_zip64=name == script.JOURNAL) as stream:
        for part in parts:
            stream.write(part)
