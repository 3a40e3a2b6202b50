from office.reports.operations import import_results
from tests.analysis.history import batch
from tests.records.scenes import scene

AT_ONCE = {"result_import"}


@scene
def result_import(pit):
    return import_results, {"batch": batch("2025-03-14,AR1,1000,200")}
