"""Opening an uploaded log, the same way each time."""

from dataclasses import replace

from casino.rounds import BOUNDS, Audit, Progress
from casino.tabular import MEGABYTE, Importer
from casino.web.imports import importer_for
from surveillance.audit.models import LogFile, RoundLog
from surveillance.audit.placing import Floor

# With its form around it, this is still less than the most that `pitbook serve` takes in one request.
UPLOAD_BOUNDS = replace(BOUNDS, file_bytes=9 * MEGABYTE, unpacked_bytes=150 * MEGABYTE, workbook_seconds=45)


def importer_of(log: RoundLog) -> Importer:
    return importer_for(bytes(LogFile.objects.get(log=log).content), log.all_choices)


def open_log(floor: Floor, importer: Importer | None = None, progress: Progress | None = None) -> Audit:
    file = importer or importer_of(floor.log)
    return Audit(
        file, floor.rules, progress=progress, dated=floor.dated, timed=floor.timed, bounds=UPLOAD_BOUNDS
    )
