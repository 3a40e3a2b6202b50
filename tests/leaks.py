"""Looks for some text in all that a person can fetch: page, API, search, export and PDF."""

import io
import re
import zipfile
from contextlib import contextmanager
from html import unescape
from unittest import mock
from urllib.parse import quote

from pypdf import PdfReader

from casino.house.models import Day, Player, Staff
from casino.records.models import Attachment, Record
from casino.web import pdf, pdf_cache
from tests.api.caller import signed_in

LISTS = """
    / /waiting/ /board/ /registers/ /registers/journal/ /setup/changes/ /incidents/ /cash-log/ /players/
    /cases/ /pairs/ /suspicious-activity/ /welfare/ /watch-list/ /wins/ /keys/ /licences/ /inspection/reads/
    /registers/export.csv /registers/export.xlsx /registers/export.pdf
"""
API_LISTS = """
    records waiting notices journal setup/changes attachments cases alarms suspicions watch-list
    self-exclusions players player-history visitor-reads
"""


def text_of(response):
    body = b"".join(response.streaming_content) if response.streaming else response.content
    if body.startswith(b"%PDF"):
        return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(body)).pages)
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as workbook:
            return " ".join(
                workbook.read(name).decode() for name in workbook.namelist() if "theme" not in name
            )
    return "" if response["Content-Type"].startswith("image/") else body.decode()


def as_given(html, enclosed):
    """In place of a PDF: all that the typesetter is given for it, with its tags and without.

    The typesetter reads nothing else, so no PDF shows what is not here. Drawing it is slow.
    """
    return f"{html} {unescape(re.sub('<[^>]*>', '', html))}".encode(), set()


@contextmanager
def undrawn():
    pdf_cache.clear()
    with mock.patch.object(pdf, "renderer", return_value=as_given):
        yield
    pdf_cache.clear()


def _ways_out(secret):
    found = [*LISTS.split(), *(f"/api/v1/{name}/" for name in API_LISTS.split())]
    # A page of results repeats the question, so the question is not quite the secret.
    found += [f"/{api}search/?q={quote(secret[:-1])}" for api in ("", "api/v1/")]
    for form in set(Record.objects.values_list("form", flat=True)):
        found += [f"/registers/{end}?form={form}" for end in ("", "export.csv", "export.xlsx", "export.pdf")]
        found.append(f"/api/v1/records/?form={form}")
    for pk in Record.objects.values_list("pk", flat=True):
        found += [f"/records/{pk}/{end}" for end in ("", "pdf/", "do/void/")]
        found += [f"/api/v1/records/{pk}/", f"/api/v1/records/{pk}/pdf/", f"/sign/?records={pk}"]
        found += [f"/{api}cases/{pk}/{end}" for api in ("", "api/v1/") for end in ("", "pdf/")]
        found += [f"/suspicious-activity/{pk}/", f"/api/v1/suspicions/{pk}/"]
    for pk in Attachment.objects.values_list("pk", flat=True):
        found += [f"/{api}attachments/{pk}/file/" for api in ("", "api/v1/")]
    for pk in Player.objects.values_list("pk", flat=True):
        found += [f"/players/{pk}/", f"/api/v1/players/{pk}/", f"/cases/players/{pk}/"]
    found += [f"/cases/staff/{pk}/" for pk in Staff.objects.values_list("pk", flat=True)]
    for day in Day.objects.values_list("date", flat=True):
        found += [f"/days/{day}/{end}" for end in ("", "report.json", "report.xlsx", "report.pdf")]
        found += [f"/inspection/pack.{kind}?since={day}&until={day}" for kind in ("pdf", "xlsx")]
    return found


@undrawn()
def sightings(numbers, secret, also=()):
    """Each (staff number, address) at which the text shows. `also` has more addresses to try."""
    addresses, seen = [*_ways_out(secret), *also], []
    for number in numbers:
        client = signed_in(number)
        for address in addresses:
            answer = client.get(address, follow=True)
            if secret in text_of(answer) + answer.get("Content-Disposition", ""):
                seen.append((number, address))
    return seen
