"""Printing one form, filled in or blank."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from casino.house.roles import EVERYONE
from casino.web.access import allow, staff_of
from office.reports import printing


@allow(EVERYONE)
@require_GET
def record_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    return printing.print_record(printing.find_record(pk, by=staff), by=staff).as_file_or_page()


@allow(EVERYONE)
@require_GET
def blank_form(request: HttpRequest, code: str) -> HttpResponse:
    return printing.print_blank(printing.find_form(code)).as_file_or_page()


@allow(EVERYONE)
@require_GET
def blank_forms(request: HttpRequest) -> HttpResponse:
    forms = sorted(printing.blank_forms(), key=lambda form: form.register)
    return render(request, "reports/blank_forms.html", {"forms": forms})
