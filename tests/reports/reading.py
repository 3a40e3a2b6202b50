"""Reads each kind of file back, with other libraries than those that wrote it."""

import csv
import io
import json

from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from office.reports.exports.files import export

KEYS = {
    "Hold %": "hold",
    "From": "since",
    "To": "until",
    "Period": "span",
    "Details": "text",
    "Form and serial": "label",
}


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def words(pdf):
    return " ".join(pages(pdf))


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def sheet(content, name):
    """Its rows under the keys of the JSON, so that the two can be compared."""
    heading, *rows = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_name(name).to_python()
    keys = [KEYS.get(text, text.lower().replace(" ", "_")) for text in heading]
    return [dict(zip(keys, row, strict=True)) for row in rows]


def data(day, **choices):
    return json.loads(export(day, kind="json", **choices))


def signed_in(client, house, number):
    client.force_login(house.staff[number].account, backend="casino.web.access.StaffBackend")
    return client
