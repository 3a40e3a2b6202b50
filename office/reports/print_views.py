"""Printing one form, filled in or blank."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from casino.house.access import allow, staff_of
from casino.house.roles import EVERYONE
from office.reports import printing, responses


@allow(EVERYONE)
@require_GET
def record_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    return responses.as_pdf_or_page(printing.print_record(printing.find_record(pk, by=staff), by=staff))


@allow(EVERYONE)
@require_GET
def blank_form(request: HttpRequest, code: str) -> HttpResponse:
    return responses.as_pdf_or_page(printing.print_blank(printing.find_form(code)))


@allow(EVERYONE)
@require_GET
def blank_forms(request: HttpRequest) -> HttpResponse:
    forms = sorted(printing.blank_forms(), key=lambda form: form.register)
    return render(request, "reports/blank_forms.html", {"forms": forms})
