from surveillance.wheels import operations
from tests.records.scenes import scene

AT_ONCE = {"spin_list"}


@scene
def spin_list(pit):
    wheel = operations.add_wheel(pit.act("501"), name="W-1", table=pit.table("AR1"))
    return operations.list_spins, {"wheel": wheel, "numbers": "17 0 32 5", "source": "Typed in"}
