from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from casino.house.models import Staff
from casino.house.roles import EVERYONE, OVERSIGHT
from casino.records import journal, queries, restores
from casino.records.models import JournalEntry, LostSerials, Record
from casino.refusals import Invalid
from casino.web.access import allow, staff_of
from casino.web.downloads import download
from casino.web.errors import flatten
from office.registers import exports
from office.registers.filters import RegisterFilter
from surveillance.cards.models import Place, Pouch, Spares
from surveillance.cards.record_types import CARD_READERS

PAGE_SIZE = 50
RECENT = 5_000


@dataclass(frozen=True)
class Leaf:
    """One page of a book, newest first. It is found by key, so it costs the same however long the book."""

    rows: Sequence[Any]
    # What `before` is for the next page, if there is one.
    older: int | None


def _before(request: HttpRequest) -> int | None:
    before = request.GET.get("before")
    if before and not (before.isascii() and before.isdigit() and len(before) <= 18):
        raise Invalid("There is no such page. Open the register again.")
    return int(before) if before else None


def _keys(rows: QuerySet[Any], before: int | None) -> list[int]:
    """One more than a page. Keys come first, or SQLite would join every row of the book before sorting."""
    rows = rows if before is None else rows.filter(pk__lt=before)
    return list(rows.order_by("-pk").values_list("pk", flat=True)[: PAGE_SIZE + 1])


def _leaf(book: QuerySet[Any], keys: Sequence[int]) -> Leaf:
    found = list(book.filter(pk__in=keys[:PAGE_SIZE]).order_by("-pk"))
    return Leaf(found, keys[-2] if len(keys) > PAGE_SIZE else None)


def _records(found: RegisterFilter, before: int | None) -> Leaf:
    """The latest records usually fill the page, and then no others are read."""
    least = (before or Record.objects.aggregate(last=Max("pk"))["last"] or 0) - RECENT
    keys = _keys(found.from_key(least), before) if least > 0 else []
    return _leaf(found.queryset, keys if len(keys) > PAGE_SIZE else _keys(found.qs, before))


def _lost(found: RegisterFilter, leaf: Leaf, staff: Staff) -> list[LostSerials]:
    """Serials lost in a restore: beside the rows shown, the one that was asked for, or a book's only ones."""
    asked = found.form.cleaned_data
    if asked["serial"] is None and (leaf.rows or not (asked["register"] or asked["form"])):
        return restores.beside(leaf.rows)
    forms = [
        form.code
        for form in queries.forms_for(staff)
        if asked["register"] in ("", form.register) and asked["form"] in ("", form.code)
    ]
    lost = LostSerials.objects.filter(form__in=forms)
    return [each for each in lost if asked["serial"] is None or each.first <= asked["serial"] <= each.last]


def _filtered(request: HttpRequest) -> RegisterFilter:
    given = request.GET.copy()
    # Other pages link to one day, which the page shows as From and To.
    if given.get("day") and not (given.get("since") or given.get("until")):
        given["since"] = given["until"] = given.pop("day")[-1]
    return RegisterFilter(given, queries.readable(staff_of(request)))


@allow(EVERYONE)
def registers(request: HttpRequest) -> HttpResponse:
    staff, found = staff_of(request), _filtered(request)
    books = queries.registers(queries.forms_for(staff))
    chosen = request.GET.get("register", "")
    leaf = _records(found, _before(request)) if found.is_valid() else None
    context = {
        "books": books,
        "chosen": chosen if chosen in books else "",
        "forms": books.get(chosen, []),
        "filters": found.form,
        "controls": [found.form[name] for name in ("since", "until", "table", "person", "serial", "status")],
        "carried": [
            found.form[name] for name in ("register", "form", "shift", "period") if request.GET.get(name)
        ],
        "leaf": leaf,
        "lost": list(map(restores.in_words, _lost(found, leaf, staff))) if leaf else [],
        "most": f"{exports.MAX_ROWS:,}",
        "most_printed": f"{exports.MAX_PRINTED:,}",
        "sees_pouches": staff.holds(CARD_READERS),
        "sees_journal": staff.holds(OVERSIGHT),
    }
    return render(request, "registers/registers.html", context, status=200 if found.is_valid() else 400)


@allow(EVERYONE)
def export(request: HttpRequest, kind: str) -> HttpResponse:
    found = _filtered(request)
    if not found.is_valid():
        raise Invalid(flatten({name: list(errors) for name, errors in found.errors.items()}))
    given = found.form.cleaned_data
    if kind == "pdf":
        title = given["register"] or "All registers"
        return exports.printout(found.qs, title, found.in_words(), by=staff_of(request)).as_file_or_page()
    about = [given["register"], given["form"], *dict.fromkeys(found.days), given["table"]]
    name = slugify(" ".join(str(part) for part in ["register", *about] if part))
    with journal.snapshot():
        return download(f"{name}.{kind}", exports.export(found.qs, kind))


@allow(CARD_READERS)
def pouches(request: HttpRequest) -> HttpResponse:
    in_use = Pouch.objects.exclude(place=Place.CANCELLED).select_related("pit", "table")
    context = {"pouches": in_use.order_by("-place", "number"), "spares": Spares.objects.select_related("pit")}
    return render(request, "registers/pouches.html", context)


@allow(OVERSIGHT)
def journal_page(request: HttpRequest) -> HttpResponse:
    anchor = journal.anchor()
    entries = JournalEntry.objects.only("entry", "at", "action", "hash")
    leaf = _leaf(entries, _keys(entries, _before(request)))
    rows = [(entry, entry.action.replace("_", " ")) for entry in leaf.rows]
    return render(request, "registers/journal.html", {"anchor": anchor, "leaf": leaf, "rows": rows})
