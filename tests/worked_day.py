"""One gaming day with every figure worked out by hand, and its playing through the operations."""

from surveillance.cards.queries import pouch_at
from tests.copies import played_once

SEALS = {"AR1": ("004471", "004472"), "AR2": ("004473", "004474")}
SHIFT_COUNTS = {
    "AR1": {1: 180, 5: 240, 25: 212, 100: 118, 500: 20},
    "AR2": {1000: 260, 5000: 280, 25_000: 180, 100_000: 95},
}
CLOSINGS = {
    "AR1": {1: 214, 5: 322, 25: 187, 100: 96, 500: 9},
    "BJ1": {"2.50": 73, 5: 231, 25: 140, 100: 52},
    "AR2": {1000: 310, 5000: 288, 25_000: 204, 100_000: 91},
}
# The excess to the cash desk, and what is issued to reach par.
EXCHANGES = {
    "AR1": ({1: 14, 5: 22}, {25: 13, 100: 4, 500: 11}),
    "BJ1": ({5: 31}, {"2.50": 7, 25: 20, 100: 8}),
    "AR2": ({1000: 10, 25_000: 4}, {5000: 12, 100_000: 9}),
}
CREWS = {
    "AR1": {"dealer": "301", "inspector": "201"},
    "BJ1": {"dealer": "302", "inspector": "202"},
    "AR2": {"dealer": "303", "inspector": "203"},
}

COLUMNS = ("opening", "fills", "credits", "closing", "drop", "win", "basis")
PERIODS = {
    ("AR1", "Early"): ("26700.00", "5000.00", "0.00", "28480.00", "3500.00", "280.00", "counted"),
    ("AR1", "Late"): ("28480.00", "0.00", "4000.00", "20599.00", "7500.00", "3619.00", "counted"),
    ("BJ1", "Late"): ("11200.00", "5000.00", "0.00", "10037.50", "1850.00", "-4312.50", "counted"),
    ("AR2", "Early"): ("16800000", "0", "0", "15660000", "2300000", "1160000", "estimated"),
    ("AR2", "Late"): ("15660000", "3000000", "0", "15950000", "4100000", "1390000", "estimated"),
}
TABLES = {
    "AR1": ("26700.00", "5000.00", "4000.00", "20599.00", "11000.00", "3899.00", "counted"),
    "BJ1": ("11200.00", "5000.00", "0.00", "10037.50", "1850.00", "-4312.50", "counted"),
    "AR2": ("16800000", "3000000", "0", "15950000", "6390000", "2540000", "counted"),
}
# Drop, win, hold and tips.
TOTALS = {"USD": ("12850.00", "-413.50", "-3.2", "95.00"), "TZS": ("6390000", "2540000", "39.7", "0")}
# Words that each of the six exceptions has, in the order in which they arise.
EXCEPTIONS = [
    ("AR2", "seal"),
    ("Fill 2", "void"),
    ("Chip summary", "AR1", "void"),
    ("AR1 Late", "over 100.00", "clicker"),
    ("AR2", "short 10,000", "clicker"),
    ("Fill 5", "not found", "AR2"),
]


@played_once
def play(pit, *, sign_off=True):
    for table, numbers in SEALS.items():
        pit.record_seals(table, *numbers)
    pit.start_day()
    early(pit)
    late(pit)
    count_room(pit)
    if sign_off:
        pit.sign_off()


def early(pit):
    pit.unseal("AR1", "004471", "004472")
    pit.unseal("AR2", "004473", "004479")
    pit.unseal("AR2", "004473", "004479")
    pit.clear_hold("AR2")
    for table in ("AR1", "AR2"):
        pit.issue_float(table, sign={"collector": CREWS[table]["dealer"]})
        pit.open(table, pit.par(table), sign=CREWS[table])
    pit.at(14, 14)
    pit.click("AR1", 300)
    pit.click("AR1", 1200)
    pit.click("AR1", 2000, "plaques")
    pit.click("AR2", 2_300_000)
    pit.fill("AR1", {25: 80, 100: 20})
    mistake = pit.fill("AR1", {100: 30}, sign=False)
    pit.void(mistake, by="401", sign={"witness": "101"})
    pit.fill("AR1", {100: 10}, replaces=mistake)
    pit.at(14, 21, 55)
    pit.shift_count("AR1", SHIFT_COUNTS["AR1"], change_box=True, sign=CREWS["AR1"])
    pit.shift_count("AR2", SHIFT_COUNTS["AR2"], change_box=False, sign=CREWS["AR2"])
    pit.hand_over()


def late(pit):
    crews = {table: crew | {"pit_boss": "102", "cashier": "402"} for table, crew in CREWS.items()}
    pit.at(14, 22, 10)
    pit.issue_pouches("P-118", "P-119", sign={"pit_boss": "102"})
    pit.draw_pouch("BJ1")
    (unused,) = {"P-118", "P-119"} - {pouch_at(pit.table("BJ1")).number}
    pit.check_cards("BJ1", sign=crews["BJ1"])
    pit.issue_float("BJ1", sign={"collector": "302"})
    pit.open("BJ1", pit.par("BJ1"), sign=crews["BJ1"])
    pit.click("AR1", 2400)
    pit.click("AR1", 5000)
    pit.click("BJ1", 1850)
    pit.click("AR2", 3_100_000)
    pit.click("AR2", 1_000_000, "plaques")
    pit.credit("AR1", {500: 8}, sign=crews["AR1"])
    pit.fill("BJ1", {100: 50}, sign=crews["BJ1"])
    pit.fill("AR2", {100_000: 30}, sign=crews["AR2"])
    pit.at(15, 3)
    sheet = pit.write("AR1", "closing_sheet", CLOSINGS["AR1"], "102")
    wrong = pit.write("AR1", "chip_summary", CLOSINGS["AR1"] | {25: 178}, "201")
    pit.write("AR1", "chip_summary", CLOSINGS["AR1"], "201", replaces=wrong)
    pit.finish(sheet, **crews["AR1"])
    for table in ("BJ1", "AR2"):
        pit.close(table, CLOSINGS[table], sign=crews[table], boss="102", second=CREWS[table]["inspector"])
    for table, (excess, issued) in EXCHANGES.items():
        pit.exchange(table, excess, issued, sign=crews[table])
    pit.seal("AR1", "004475", "004476", sign={"pit_boss": "102"})
    pit.seal("AR2", "004477", "004478", sign={"pit_boss": "102"})
    pit.reseal_cards("BJ1", sign=crews["BJ1"])
    pit.return_pouches(unused, sign={"pit_boss": "102"})


def count_room(pit):
    pit.at(15, 9)
    pit.soft_count("AR1", {100: 12, 50: 4, 20: 5}, {1000: 2}, tips=35)
    pit.soft_count("AR1", {100: 70, 50: 10}, tips=60)
    pit.soft_count("BJ1", {100: 17, 50: 3})
    pit.soft_count("AR2", {10_000: 539}, {500_000: 2}, found=[])


def assert_exceptions(texts):
    assert len(texts) == len(EXCEPTIONS), texts
    for text, words in zip(texts, EXCEPTIONS, strict=True):
        assert all(word in text for word in words), (text, words)
