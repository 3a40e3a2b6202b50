"""Earlier results, imported through the operation."""

from casino.records.models import Record
from office.analysis import operations
from office.analysis.importing import preview

HEADER = "Date,Table,Drop,Win"


def csv(*rows, header=HEADER):
    return "\n".join([header, *rows, ""]).encode()


def batch(*rows, header=HEADER):
    found = preview.read(csv(*rows, header=header), name="earlier.csv")
    assert found.problems == []
    return found.batch


def bring_in(pit, *rows, header=HEADER) -> Record:
    return operations.import_results(pit.act("701"), batch=batch(*rows, header=header))
