from floats.desk import operations
from tests.desk.cage import AT_DESK, NONE
from tests.pit import faces
from tests.records.scenes import scene


@scene
def desk_count(pit):
    pit.open("AR1")
    return operations.count_desk, {"currency": pit.house.currencies["USD"], "chips": faces(NONE | AT_DESK)}


@scene
def chip_stock(pit):
    usd = pit.house.currencies["USD"]
    return operations.change_stock, {"currency": usd, "kind": "bought", "chips": faces({25: 500})}
