from datetime import date

from tables.licences.operations import record_licence
from tests.records.scenes import scene

AT_ONCE = {"staff_licence"}


@scene
def staff_licence(pit):
    licence = {"number": "GB-1", "staff": pit.person("301"), "expires": date(2027, 1, 31)}
    return record_licence, {**licence, "signer": pit.signer("601")}
