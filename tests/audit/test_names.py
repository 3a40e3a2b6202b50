"""A log may spell one dealer, player or table in several ways."""

import pytest

from casino.records import canonical
from casino.records.verification import verify
from casino.rounds.log import name_of
from office.luck.models import LoggedPlay
from office.luck.operations import weigh_logs
from office.reports.queries.reports import annex_of
from surveillance.audit.models import QUOTED, Decision
from tests.api.caller import Caller
from tests.audit.desk import UNDERPAID, listed
from tests.pit import DAY

COMPOSED, DECOMPOSED = "Jos\u00e9 Ruiz", "Jose\u0301 Ruiz"


def underpaid_by(*dealers, table="AR1", first=1):
    return [
        f"{table},{n},2026-03-14 14:{n:02},{name},A,17,10,17,170" for n, name in enumerate(dealers, first)
    ]


def by_dealer():
    found = Caller().get("701", "payout-errors", since=DAY, until=DAY)
    return [(row["name"], row["count"]) for row in found["by_dealer"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("J. Smith", "j.\u00a0 SMITH "),
        ("J. Smith", "J.Smith"),
        (COMPOSED, DECOMPOSED.upper()),
        ("AR1", "\uff21\uff32\uff11"),
        ("O'Neil", "O\u2019Neil"),
    ],
)
def test_case_spacing_and_unicode_form_make_no_other_name(one, other):
    assert name_of(one) == name_of(other)


@pytest.mark.parametrize(("one", "other"), [("Li Na", "Lin A"), ("Jose Ruiz", COMPOSED), ("1.2", "12")])
def test_other_names_stay_apart(one, other):
    assert name_of(one) != name_of(other)


def test_a_dealer_is_totalled_once_and_each_decision_keeps_its_spelling(desk, pit):
    names = ["J. Smith", "j. smith", "J.SMITH", DECOMPOSED, COMPOSED, "K. Smith"]
    desk.confirm(desk.audit(*underpaid_by(*names)), *range(2, 8))
    assert by_dealer() == [("J. Smith", 3), (DECOMPOSED, 2), ("K. Smith", 1)]
    assert [tally.underpaid for tally in annex_of(pit.day()).breakdown.by_dealer] == [540_00, 360_00, 180_00]
    assert sorted(Decision.objects.values_list("dealer_name", flat=True)) == sorted(names)
    assert verify().ok


def test_staff_and_tables_are_found_however_they_are_spelt(desk, pit):
    pit.house.add_table("Salle Priv\u00e9e")
    wide = "\uff13\uff10\uff11"
    log = desk.audit(*underpaid_by(wide, f"Said \uff08{wide}\uff09", table="salle  prive\u0301e"))
    assert listed(log, "table__name", "dealer__number") == [("Salle Priv\u00e9e", "301")] * 2


def test_a_decision_that_found_nobody_is_not_laid_to_someone_of_that_name(desk, pit):
    desk.confirm(desk.audit(*underpaid_by(DECOMPOSED)), 2)
    pit.house.add_person("390", "dealer", name=COMPOSED)
    desk.confirm(desk.audit(*underpaid_by("390", first=2), name="later.csv"), 2)
    assert by_dealer() == [(DECOMPOSED, 1), (f"{COMPOSED} (390)", 1)]


def test_a_bet_in_two_logs_counts_once_however_its_player_is_spelt(desk):
    row = "AR1,1,2026-03-14 14:00,301,{},17,10,17,170"
    desk.audit(row.format(COMPOSED))
    assert listed(desk.audit(row.format(DECOMPOSED), name="again.csv"), "status") == ["repeat"]


def test_the_likeness_of_an_unreadable_row_hashes_its_cells_as_stored_findings_did(desk, pit):
    log = desk.audit(f"AR1,4,2026-03-14 23:32,302,J. {DECOMPOSED},14/19,5,14,85")
    cells = {"table": "ar1", "round": "4", "player": "j. jose\u0301 ruiz", "bet": "14/19"}
    cells |= {"stake": "5", "result": "14"}
    about = [cells.get(name, "") for name in ("table", *QUOTED)]
    hashed = canonical.text([pit.table("AR1").pk, "2026-03-14", None, about])
    assert listed(log, "likeness") == [canonical.sha256(hashed)]


def test_the_likeness_of_a_wrong_payout_hashes_its_settlement_as_stored_findings_did(desk, pit):
    # 10 on a straight wins 350, and 170 was paid.
    about = [1000, "", [("Straight 17", 35000)]]
    hashed = canonical.text([pit.table("AR1").pk, "2026-03-14", -18000, about])
    assert listed(desk.audit(UNDERPAID), "likeness") == [canonical.sha256(hashed)]


def test_a_round_is_weighed_once_however_its_rows_spell_the_table(desk):
    desk.audit(*(f"{table},1,2026-03-14 14:00,301,A,17,10,5,-10" for table in ("AR1", "ar1")))
    weigh_logs()
    assert LoggedPlay.objects.get().rounds == 1
