"""The worked day, entered through the API alone."""

import pytest

from casino.records.verification import verify
from tests import worked_day as worked
from tests.api.caller import shown, signer
from tests.reports.reading import words
from tests.worked_day import CLOSINGS, CREWS, EXCHANGES, SEALS, SHIFT_COUNTS

DAY = "2026-03-14"
FLOATS = {"AR1": "1", "BJ1": "2", "AR2": "3"}


def open_at_par(api, table, boss):
    issue = api.post("401", "float-issues", table=table, float=FLOATS[table])
    api.sign(issue, collector=CREWS[table]["dealer"], cashier="401")
    par = next(tray["par"] for tray in api.rows(boss, "floats") if tray["table"] == table)
    api.sign(api.post(boss, "openings", table=table, chips=par), **CREWS[table], pit_boss=boss)


def slip(api, route, table, chips, boss, cashier, **more):
    made = api.post(boss, route, table=table, chips=chips, **more)
    return api.sign(made, pit_boss=boss, cashier=cashier, **CREWS[table])


def clicks(api, *dropped):
    for table, amount, kind in dropped:
        api.post(CREWS[table]["inspector"], "clicks", table=table, amount=amount, kind=kind)


def unseal(api):
    for table, numbers in SEALS.items():
        api.post("701", "seal-setups", table=table, numbers=numbers, again=numbers)
    api.post("101", "day-starts", date=DAY)
    first = api.post("101", "seal-removals", table="AR1", numbers=["004471", "004472"])
    api.post("101", "seal-removals", table="AR2", numbers=["004473", "004479"])
    second = api.post("101", "seal-removals", table="AR2", numbers=["004473", "004479"])
    api.sign(first, second, pit_boss="101", surveillance="501")
    api.post("601", "seal-clearances", table="AR2", reason="Checked against the tape", signer=signer("601"))


def early(api):
    for table in ("AR1", "AR2"):
        open_at_par(api, table, "101")
    clicks(api, ("AR1", "300", "cash"), ("AR1", "1200", "cash"), ("AR1", "2000", "plaques"))
    clicks(api, ("AR2", "2300000", "cash"))
    api.post("101", "fills", key="double-tap", table="AR1", chips={25: 80, 100: 20})
    assert slip(api, "fills", "AR1", {25: 80, 100: 20}, "101", "401", key="double-tap")["serial"] == 1

    mistake = api.sign(api.post("101", "fills", table="AR1", chips={100: 30}), pit_boss="101")
    void = api.post("401", "voids", record=mistake["id"], reason="Written in error", signer=signer("401"))
    api.sign(void, witness="101")
    third = api.post("101", "fills", table="AR1", chips={100: 10}, replaces=mistake["id"])
    api.sign(third, pit_boss="101", cashier="401")
    api.post("101", "signatures", 409, records=shown(third), place="inspector", signer=signer("101"))
    api.sign(third, **CREWS["AR1"])

    for table, chips in SHIFT_COUNTS.items():
        count = api.post("101", "shift-counts", table=table, chips=chips, change_box=table == "AR1")
        api.sign(count, outgoing="101", **CREWS[table])
    api.sign(api.post("101", "handovers", pit="Main"), outgoing="101", incoming="102")


def late(api):
    pouches = api.post("501", "pouch-issues", pit="Main", pouches=["P-118", "P-119"])
    api.sign(pouches, surveillance="501", pit_boss="102")
    api.post("102", "pouch-draws", table="BJ1")
    api.sign(api.post("202", "card-checks", table="BJ1"), **CREWS["BJ1"], pit_boss="102")
    open_at_par(api, "BJ1", "102")
    clicks(api, ("AR1", "2400", "cash"), ("AR1", "5000", "cash"), ("BJ1", "1850", "cash"))
    clicks(api, ("AR2", "3100000", "cash"), ("AR2", "1000000", "plaques"))
    slip(api, "credits", "AR1", {500: 8}, "102", "402")
    slip(api, "fills", "BJ1", {100: 50}, "102", "402")
    slip(api, "fills", "AR2", {100_000: 30}, "102", "402")


def close(api, table):
    def write(by, sheet, chips, **more):
        return api.post(by, "closings", table=table, sheet=sheet, chips=chips, signer=signer(by), **more)

    crew, again = CREWS[table], {}
    sheet = write("102", "closing_sheet", CLOSINGS[table])
    if table == "AR1":
        wrong = write("201", "chip_summary", CLOSINGS[table] | {25: 178})
        assert "25s" in wrong["blocked"]
        again = {"replaces": wrong["id"]}
    api.sign(
        sheet, write(crew["inspector"], "chip_summary", CLOSINGS[table], **again), **crew, pit_boss="102"
    )
    excess, issued = EXCHANGES[table]
    exchange, float_return = api.post("402", "exchanges", table=table, excess=excess, issued=issued)[
        "records"
    ]
    api.sign(exchange, **crew, cashier="402")
    api.sign(float_return, collector=crew["dealer"], cashier="402")


def seal_up(api):
    for table, numbers in (("AR1", ["004475", "004476"]), ("AR2", ["004477", "004478"])):
        placing = api.post("102", "seal-placings", table=table, numbers=numbers, again=numbers)
        api.sign(placing, pit_boss="102", surveillance="501")
    check = api.post("202", "card-checks", table="BJ1", occasion="close", seal="P-120")
    api.sign(check, **CREWS["BJ1"], pit_boss="102")
    unused = [pouch["number"] for pouch in api.rows("501", "pouches") if pouch["seal"] != "P-120"]
    api.sign(api.post("501", "pouch-returns", pit="Main", pouches=unused), surveillance="501", pit_boss="102")


def count_room(api):
    slips = {row["title"]: row["id"] for row in api.rows("401", "records", register="Fills and credits")}
    boxes = api.rows("801", "boxes", stage="waiting")[::-1]
    counts = []
    for table, notes, plaques, recount, tips, found in [
        ("AR1", {100: 12, 50: 4, 20: 5}, {1000: 2}, "3500", "35", ["Fill 1", "Fill 3"]),
        ("AR1", {100: 70, 50: 10}, {}, "7500", "60", ["Credit 1"]),
        ("BJ1", {100: 17, 50: 3}, {}, "1850", "0", ["Fill 4"]),
        ("AR2", {10_000: 539}, {500_000: 2}, "6390000", "0", []),
    ]:
        boxes.remove(box := next(box for box in boxes if box["table"] == table))
        figures = {"notes": notes, "plaques": plaques, "recount": recount, "tips": tips}
        counts.append(
            api.post("801", "soft-counts", box=box["id"], slips_found=[slips[s] for s in found], **figures)
        )
    api.sign(*counts, counter_1="801", counter_2="802", supervisor="101", cashier="401")


@pytest.mark.slow
def test_the_worked_day_through_the_api_gives_its_results_and_its_six_exceptions(api):
    unseal(api)
    early(api)
    late(api)
    for table in CLOSINGS:
        close(api, table)
    seal_up(api)
    count_room(api)
    exceptions = api.rows("701", "notices", day=DAY, is_exception="true", open="true")
    api.post(
        "701", "sign-offs", day=DAY, acknowledged=[str(e["id"]) for e in exceptions], signer=signer("701")
    )

    report = api.get("901", f"days/{DAY}/report")
    assert {row["table"]: tuple(row[c] for c in worked.COLUMNS) for row in report["tables"]} == worked.TABLES
    assert {t["currency"]: (t["drop"], t["win"]) for t in report["totals"]} == {
        code: total[:2] for code, total in worked.TOTALS.items()
    }
    worked.assert_exceptions([exception["text"] for exception in report["exceptions"]])
    printed = words(api.client("901").get(f"/api/v1/days/{DAY}/report.pdf").content)
    for figure in ("3,899.00", "−4,312.50", "2,540,000", "−413.50", "over 100.00", "short 10,000"):
        assert figure in printed
    assert not verify().findings
