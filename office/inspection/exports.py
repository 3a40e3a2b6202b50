"""The inspector's pack, as a PDF and as a workbook."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.text import slugify

from casino.house.models import House, Staff
from casino.records import journal
from casino.records.content import Content, contents_of
from casino.records.models import Record, Status
from casino.refusals import Invalid
from casino.tabular.writer import Cell, xlsx_bytes
from casino.web.downloads import download
from casino.web.pdf import Printout
from office.inspection.queries import Pack, read_pack
from office.registers.exports import sheets_of
from office.reports.exports.registers import registers
from office.reports.exports.sheets import Listing, worksheets
from office.reports.queries.records import BATCH, EVERYDAY, RecordSnapshot

# A form takes some milliseconds to lay out, and other long PDFs wait meanwhile.
MOST_PRINTED, MOST_EXCEPTIONS_PRINTED = 1500, 1000
MOST_IN_A_WORKBOOK = 40_000


def pack_download(kind: str, since: date, until: date, register: str, *, by: Staff) -> HttpResponse:
    with journal.snapshot(), House.remembered():
        pack = read_pack(since, until, register=register, now=timezone.now())
        made = _printout(pack, by) if kind == "pdf" else _sheets(pack)
    if isinstance(made, Printout):
        return made.as_file_or_page()
    return download(f"{slugify(pack.title)}.xlsx", xlsx_bytes(made))


def _contents(keys: Sequence[int]) -> Iterator[list[Content]]:
    for start in range(0, len(keys), BATCH):
        yield contents_of(Record(pk=key) for key in keys[start : start + BATCH])


def _books(keys: Sequence[int], pack: Pack) -> list[Any]:
    return registers(
        [RecordSnapshot.as_of(each, pack.entry) for some in _contents(keys) for each in some], pack.house
    )


def _printed(pack: Pack) -> tuple[list[int], str]:
    """As many forms as fit, and which those are."""
    listed = [each for each in pack.listed if each[0] not in pack.returns]
    choices = {
        "Every form is printed.": listed,
        "Buy-ins, ratings, colours and other everyday entries are printed only if void or unsigned.": [
            each for each in listed if each[1] not in EVERYDAY or each[2] != Status.IN_EFFECT
        ],
        "There are too many forms to print, so these are only the void and the unsigned.": [
            each for each in listed if each[2] != Status.IN_EFFECT
        ],
    }
    for text, chosen in choices.items():
        if len(chosen) <= MOST_PRINTED:
            return [key for key, _, _ in chosen], text
    return [], "There are too many forms to print."


def _printout(pack: Pack, by: Staff) -> Printout:
    if len(pack.exceptions) > MOST_EXCEPTIONS_PRINTED:
        raise Invalid(
            f"A PDF holds {MOST_EXCEPTIONS_PRINTED:,} exceptions. Choose fewer days.", field="until"
        )
    keys, which = _printed(pack)
    context = {
        "pack": pack,
        "returns": _books(pack.returns, pack),
        "registers": _books(keys, pack),
        "which": which,
        "is_whole": len({*keys, *pack.returns}) >= len(pack.listed),
        "printed_by": str(by),
    }
    return Printout("inspection/paper.html", pack.house, pack.title, pack.anchor, context)


def _sheets(pack: Pack) -> dict[str, list[list[Cell]]]:
    if len(pack.listed) > MOST_IN_A_WORKBOOK:
        text = f"A workbook holds {MOST_IN_A_WORKBOOK:,} forms, and these days have {len(pack.listed):,}."
        raise Invalid(f"{text} Choose fewer days, or one register.", field="until")
    forms = sheets_of([])
    for some in _contents([key for key, _, _ in pack.listed]):
        for name, rows in sheets_of(some).items():
            forms[name] += rows[1:]
    house = pack.house
    about = {
        "house": house.name,
        **house.numbers,
        "practice": house.practice,
        "since": pack.since,
        "until": pack.until,
    }
    about |= {
        "register": pack.register or "All",
        "as_of": pack.at,
        "time_zone": house.time_zone,
        "anchor": pack.anchor,
    }
    returns = sheets_of([each for some in _contents(pack.returns) for each in some])["Records"]
    own = worksheets(_listings(pack), about, house.zone)
    return {"Report": own.pop("Report"), **own, "Returns": returns, **forms}


def _listings(pack: Pack) -> dict[str, Listing]:
    exceptions = [
        {
            "day": each.notice.day and each.notice.day.date,
            **{name: getattr(each.notice, name) for name in ("at", "kind", "text")},
            **({"acknowledged_by": end.by_name, "acknowledged_at": end.at, "note": end.note} if end else {}),
        }
        for each in pack.exceptions
        for end in [each.acknowledgement]
    ]
    keys = [
        {"key": key.name, "for": key.get_opens_display(), "may_be_held_by": key.holders, "in_use": key.active}
        | (
            {"out_with": str(key.holder), "since": key.last_form.happened_at}
            if key.holder and key.last_form
            else {}
        )
        for key in pack.keys
    ]
    licences = [
        {"number": staff.number, "name": staff.name, "roles": staff.role_names, "standing": each.standing}
        | {"licence": staff.licence_number, "last_day": staff.licence_expires}
        for each in pack.licences
        for staff in [each.staff]
    ]
    due = [
        {"day": each.day, "player": each.person.name, "figures": each.all_figures, "file_by": each.file_by}
        for each in pack.reports_due
    ]
    return {
        "Days": ([each._asdict() for each in pack.days], "day revision anchor"),
        "Registers": (
            [each._asdict() for each in pack.serials],
            "register form forms first last void unsigned",
        ),
        "Exceptions": (exceptions, "day at kind text acknowledged_by acknowledged_at note"),
        "Keys": (keys, "key for may_be_held_by in_use out_with since"),
        "Licences": (licences, "number name roles licence last_day standing"),
        "Reports due": (due, "day player figures file_by"),
    }
