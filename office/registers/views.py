from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from casino.house.models import Staff
from casino.house.roles import EVERYONE, OVERSIGHT, VISITORS
from casino.records import journal, restores
from casino.records import queries as records
from casino.records.models import JournalEntry
from casino.records.operations import shown_action
from casino.refusals import Invalid
from casino.web.access import allow, is_refresh, staff_of
from casino.web.downloads import download
from casino.web.errors import flatten
from casino.web.pagination import KeysetPage, keyset_page, newest_page
from casino.web.params import number_param
from office.registers import exports, queries
from office.registers.serializers import RegisterFilter
from surveillance.cards.models import Spares
from surveillance.cards.record_types import CARD_READERS

PAGE_SIZE = 40


@allow(EVERYONE | VISITORS)
def registers(request: HttpRequest) -> HttpResponse:
    staff, filters = staff_of(request), _filters(request)
    books = records.registers(records.forms_for(staff))
    chosen = request.GET.get("register", "")
    page = _records_page(request, filters) if filters.is_valid() else None
    context = {
        "books": books,
        "chosen": chosen if chosen in books else "",
        "record_types": books.get(chosen, []),
        "blanks": [each for each in books.get(chosen, []) if each.has_blank and staff.holds(EVERYONE)],
        "filters": filters.form,
        "controls": [
            filters.form[name] for name in ("since", "until", "table", "person", "serial", "status")
        ],
        "carried": [
            filters.form[name] for name in ("register", "form", "shift", "period") if request.GET.get(name)
        ],
        "page": page,
        "lost": _lost(filters, page, staff) if page else [],
        "most": f"{exports.MAX_ROWS:,}",
        "most_printed": f"{exports.MAX_PRINTED:,}",
        "sees_pouches": staff.holds(CARD_READERS),
        "sees_journal": staff.holds(OVERSIGHT),
    }
    return render(request, "registers/registers.html", context, status=200 if filters.is_valid() else 400)


@allow(EVERYONE | VISITORS)
def export(request: HttpRequest, kind: str) -> HttpResponse:
    filters = _filters(request)
    if not filters.is_valid():
        raise Invalid(flatten({name: list(errors) for name, errors in filters.errors.items()}))
    given = filters.form.cleaned_data
    if kind == "pdf":
        title = given["register"] or "All registers"
        return exports.printout(filters.qs, title, filters.in_words(), by=staff_of(request)).as_file_or_page()
    about = [given["register"], given["form"], *dict.fromkeys(filters.days), given["table"]]
    name = slugify(" ".join(str(part) for part in ["register", *about] if part))
    with journal.snapshot():
        return download(f"{name}.{kind}", exports.export(filters.qs, kind))


def _filters(request: HttpRequest) -> RegisterFilter:
    given = request.GET.copy()
    # Other pages link to one day, which the page shows as From and To.
    if given.get("day") and not (given.get("since") or given.get("until")):
        given["since"] = given["until"] = given.pop("day")[-1]
    return RegisterFilter(given, records.readable(staff_of(request)))


def _records_page(request: HttpRequest, filters: RegisterFilter) -> KeysetPage:
    keys = filters.newest_keys(PAGE_SIZE + 1, before=number_param(request.GET, "before"))
    return keyset_page(filters.queryset, keys, PAGE_SIZE)


def _lost(filters: RegisterFilter, page: KeysetPage, staff: Staff) -> list[str]:
    given = filters.form.cleaned_data
    lost = queries.lost_serials(
        staff, page.rows, register=given["register"], code=given["form"], serial=given["serial"]
    )
    return list(map(restores.in_words, lost))


@allow(CARD_READERS)
def pouches(request: HttpRequest) -> HttpResponse:
    context = {"pouches": queries.pouches_in_use(), "spares": Spares.objects.select_related("pit")}
    return render(request, "registers/pouches.html", context)


@allow(OVERSIGHT)
def journal_page(request: HttpRequest) -> HttpResponse:
    anchor = journal.anchor()
    entries = JournalEntry.objects.only("entry", "at", "action", "hash")
    page = newest_page(request, entries, PAGE_SIZE)
    rows = [(entry, shown_action(entry).replace("_", " ")) for entry in page.rows]
    return render(request, "registers/journal.html", {"anchor": anchor, "page": page, "rows": rows})


@allow(EVERYONE | VISITORS)
@require_GET
def search(request: HttpRequest) -> HttpResponse:
    """The page looks further back by itself, a request at a time, until it has a page of hits."""
    typed = request.GET.get("q", "")
    context = {"typed": typed, "longest": queries.MAX_QUERY_LENGTH}
    try:
        before, so_far = (number_param(request.GET, name) for name in ("before", "found"))
        found = queries.search(staff_of(request), typed, before=before)
    except Invalid as refusal:
        return render(request, "registers/search.html", context | {"problem": refusal.message}, status=400)
    count = (so_far or 0) + len(found.records)
    has_filled_a_page = count // queries.HITS_A_PAGE > (so_far or 0) // queries.HITS_A_PAGE
    context |= {
        "found": found,
        "count": count,
        "goes_on": not (found.is_exact or has_filled_a_page),
        "reached": found.before and queries.reached(found.before),
        "is_rest": bool(before),
        "here": reverse("search", query={"q": typed}),
    }
    return render(request, "registers/hits.html" if is_refresh(request) else "registers/search.html", context)
