from decimal import Decimal

from floats.results.operations import read_float
from tests.records.scenes import scene

AT_ONCE = {"hourly_estimate"}


@scene
def hourly_estimate(pit):
    pit.open("AR1")
    return read_float, {"amount": Decimal(25_000), "table": "AR1"}
