"""Earlier results, imported through the operation."""

import hashlib

from casino.house.models import Staff
from casino.records.models import Record
from casino.records.operations import OperationContext
from office.reports import operations
from office.reports.imports import ImportResults
from office.reports.queries.results import Batch

HEADER = "Date,Table,Drop,Win"


def csv(*rows, header=HEADER):
    return "\n".join([header, *rows, ""]).encode()


def previewed(content, **options):
    return ImportResults().preview(OperationContext(Staff.objects.first()), options, "earlier.csv", content)


def batch(*rows, header=HEADER):
    content = csv(*rows, header=header)
    found = previewed(content)
    assert found.report.problems == []
    return Batch(found.name, hashlib.sha256(content).hexdigest(), found.found.rows)


def bring_in(pit, *rows, header=HEADER) -> Record:
    return operations.import_results(pit.act("701"), batch=batch(*rows, header=header))
