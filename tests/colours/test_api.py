from tests.api.caller import Caller
from tests.colours.wheel import at_par


def test_a_program_plays_a_colour_from_opening_to_its_return(pit):
    caller, red = Caller(), {"table": "AR1", "colour": "red"}
    pit.prepare("AR1")
    chips = {str(face): pieces for face, pieces in pit.par("AR1").items()}
    for wrong in ({"red": "200"}, {"mauve": 200}, [200], {"red": -1}):
        caller.post("101", "openings", 400, table="AR1", chips=chips, colours=wrong)
    opening = caller.post("101", "openings", table="AR1", chips=chips, colours=at_par())
    caller.sign(opening, dealer="301", inspector="201", pit_boss="101")

    marked = caller.post("201", "colour-mark-ups", **red, value="5", amount="200", player={"name": "Ana"})
    (marker,) = caller.rows("501", "colour-markers", second_marker="true", pit="Main")
    assert (marker["colour"], marker["value"], marker["marking"]) == ("red", "5.00", marked["id"])
    caller.post("201", "colour-cash-ins", 409, **red, pieces=37, marking=opening["id"])
    caller.post("201", "colour-cash-ins", **red, pieces=37, short=3, marking=marked["id"])

    (debt,) = caller.rows("401", "colours-owed", table="AR1", colour="red")
    assert (debt["outstanding"], debt["owed"], debt["player"]) == (3, "15.00", marker["player"])
    display = caller.get("201", "chip-displays/AR1")
    assert display["limits"]["prove_from"] == "25.00"
    assert display["colours"][0] == {
        "colour": "red",
        "par": 200,
        "held": 197,
        "pieces_owed": 3,
        "marker": None,
    }
    assert caller.post("401", "colour-returns", debt=debt["id"], pieces=3, way="desk")["amount"] == "15.00"
    assert caller.rows("401", "colours-owed") == []
    caller.get("201", "chip-displays/AR9", 404)


def test_a_manager_changes_the_settings(house):
    caller = Caller()
    answer = caller.post("601", "colour-set-changes", table="AR1", colours=["lime", "red"], par=300)
    assert answer == {"table": "AR1", "colours": ["red", "lime"], "par": 300}
    assert caller.post("601", "colour-limit-changes", currency="TZS", prove_from="10000") == {
        "currency": "TZS",
        "prove_from": "10000",
        "card_minimum": "1000",
        "card_first_purchase": "20000",
    }
    caller.post("601", "colour-limit-changes", 400, currency="TZS", card_minimum="0")
