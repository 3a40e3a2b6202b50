from datetime import timedelta

import pytest

from casino.house.roles import Role
from casino.records.content import content_of
from casino.records.models import SetupChange
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from surveillance.audit.models import Finding, RoundLog
from surveillance.audit.operations import logs
from surveillance.audit.queries.errors import payout_errors
from surveillance.audit.queries.findings import waiting
from tests.audit.desk import CORRECT, NIGHT, OVERPAID, UNDERPAID, csv, listed
from tests.pit import DAY

pytestmark = pytest.mark.both_databases


def differences():
    return [error.difference for error in payout_errors(DAY, DAY)]


def test_a_decision_is_signed_evidence_that_outlives_its_log(desk):
    first, second = desk.confirm(desk.audit(*NIGHT), 3, 4)
    RoundLog.objects.all().delete()
    facts = {fact.name: fact.text for fact in content_of(first).facts}
    wanted = {"table": "AR1", "round": "2", "dealer": "Faraji Said (301)", "shift": "Early, 14 March 2026"}
    wanted |= {"bet": "17", "due": "350.00", "recorded": "170.00", "reason": "Seen on camera 4"}
    assert wanted.items() <= facts.items()
    assert second.signatures.get().staff_number == "501"
    assert (differences(), verify().findings) == ([-180_00, 5_00], [])


def test_a_dismissed_finding_leaves_the_queue_and_is_no_error(desk):
    log = desk.audit(*NIGHT)
    desk.dismiss(log, 3, 5)
    assert (listed(log, "status"), differences()) == (["dismissed", "waiting", "dismissed"], [])


def test_findings_are_decided_all_together_or_not_at_all(desk):
    log = desk.audit(*NIGHT)
    with pytest.raises(Refused, match=r"Line 5 of night\.csv could not be read"):
        desk.confirm(log, 3, 5)
    with pytest.raises(Invalid, match="reason"):
        desk.confirm(log, 3, reason=" ")
    desk.dismiss(log, 4)
    with pytest.raises(Refused, match="already dismissed"):
        desk.confirm(log, 3, 4)
    assert differences() == []


@pytest.mark.parametrize("signer", ["101", "999"])
def test_neither_the_pit_nor_the_rounds_own_dealer_signs_a_decision(desk, pit, signer):
    pit.house.add_person("999", Role.DEALER, Role.SURVEILLANCE)
    with pytest.raises(Forbidden):
        desk.dismiss(desk.audit(UNDERPAID.replace("301", "999")), 2, by=signer)


def test_a_voided_decision_puts_its_finding_back_in_the_queue(desk, pit):
    log = desk.audit(UNDERPAID)
    (record,) = desk.confirm(log, 2)
    voiding = pit.void(record, by="501", sign=False)
    with pytest.raises(Forbidden):
        pit.sign(voiding, "overseer", "101")
    pit.sign(voiding, "overseer", "701")
    assert (listed(log, "status"), differences(), pit.exceptions()) == (["waiting"], [], [])
    desk.confirm(log, 2)
    assert (differences(), verify().findings) == ([-180_00], [])


def test_the_same_file_counts_once_whatever_it_is_called(desk):
    log = desk.audit(*NIGHT)
    again = desk.upload(csv(*NIGHT), name="copy.csv")
    assert (again.log, again.repeated, Finding.objects.count()) == (log, True, 3)


def test_a_bet_in_two_logs_waits_once_and_is_decided_once(desk):
    first = desk.audit(CORRECT, UNDERPAID)
    # The same bet, as another export writes it.
    second = desk.audit(
        "2;14:02:31;17;10,00;17;180,00", header="Round;Time;Bet;Stake;Result;Returned", table="AR1", day=DAY
    )
    assert (listed(second, "status"), waiting().count()) == (["repeat"], 1)
    (record,) = desk.confirm(first, 3)
    third = desk.audit(UNDERPAID, OVERPAID)
    assert (listed(second, "status"), listed(third, "status")) == (["confirmed"], ["confirmed", "waiting"])
    with pytest.raises(Refused, match="already confirmed"):
        desk.confirm(third, 2)
    desk.void(record)
    assert [listed(log, "status")[0] for log in (first, second, third)] == ["waiting", "repeat", "repeat"]


def test_the_same_slip_made_twice_is_two_errors(desk):
    twice = [UNDERPAID.replace(",A,", ",,")] * 2
    desk.audit(twice[0])
    later = desk.audit(*twice, UNDERPAID.replace("AR1,2,", "AR1,9,"))
    assert listed(later, "status") == ["repeat", "waiting", "waiting"]


def test_rows_that_nothing_ties_together_both_wait_with_a_caution(desk):
    bare = {"header": "bet,stake,result,net", "table": "AR1"}
    desk.audit("17,10,17,170", name="first.csv", day=DAY, **bare)
    second = desk.audit("5,1,6,-1", "17,10,17,170", day=DAY, **bare).findings.get()
    assert (second.status, "may be the same bet as line 2 of first.csv" in second.caution) == (
        "waiting",
        True,
    )
    assert listed(desk.audit("17,10,17,170", "", day=DAY - timedelta(days=1), **bare), "caution") == [""]


def test_removing_a_log_is_on_record_and_hands_its_bets_to_the_next(desk, pit):
    first, second = desk.audit(UNDERPAID), desk.audit(*NIGHT)
    logs.remove_log(pit.act("501"), log=first, reason="Wrong day")
    assert "with 1 waiting" in SetupChange.objects.latest("pk").text
    assert listed(second, "status") == ["waiting"] * 3
    desk.dismiss(second, 5)
    with pytest.raises(Refused, match="rests on this log"):
        logs.remove_log(pit.act("501"), log=second, reason="Tidying")
