from datetime import timedelta
from decimal import Decimal

import pytest

from casino.house.roles import Role
from casino.records import journal
from casino.records.models import Record
from office.setup.operations.floor import change_table
from tables.payouts.queries import payout_errors, rules_at
from tests.api.caller import Caller, signer
from tests.pit import DAY


@pytest.fixture
def save(pit):
    pit.open("AR1")
    api = Caller()

    def send(**more):
        played = {"table": "AR1", "bets": [{"bet": "17", "stake": "5"}], "result": "17"}
        return api.post("201", "checked-rounds", **played | {"dealer": "301", "signer": signer("201")} | more)

    return send


@pytest.mark.both_databases
def test_only_a_wrong_payout_counts_as_an_error_and_only_until_it_is_voided(pit, save):
    save()
    save(recorded="175")
    record = Record.objects.get(pk=save(recorded="180")["id"])
    [error] = payout_errors(shifts=[record.shift], since=DAY, until=DAY)
    assert (error.record, error.table.name, error.dealer.number) == (record, "AR1", "301")
    assert (error.verdict, error.difference) == ("overpaid", 500)
    assert "stake was counted in" in error.slip
    assert payout_errors(since=DAY + timedelta(days=1)) == payout_errors(as_of=record.entry - 1) == []
    before = journal.head().entry
    pit.void(record, by="701")
    assert (payout_errors(), len(payout_errors(as_of=before))) == ([], 1)


def test_a_saved_round_keeps_its_answer_when_the_rules_change(pit, save):
    saved, seen = save(recorded="175"), rules_at(pit.table("AR1")).row.pk
    change_table(pit.act("701"), table=pit.table("AR1"), rules="ultra-roulette", maximum=Decimal(2))
    assert Caller().get("201", f"records/{saved['id']}") == saved
    assert "have changed" in save(rules=seen, status=409)["detail"]


def test_it_names_a_dealer_and_is_signed_by_someone_else_who_may_check(pit, save):
    pit.house.add_person("250", Role.DEALER, Role.INSPECTOR)
    assert "not a dealer" in save(dealer="401", status=400)["detail"]
    assert "their own payout" in save(dealer="250", signer=signer("250"), status=400)["detail"]
    save(signer=signer("302"), status=403)
    assert not Record.objects.filter(form="checked_round").exists()


def test_surveillance_may_check_but_saves_nothing_that_the_pit_could_read(save):
    played = {"table": "AR1", "bets": [{"bet": "17", "stake": "5"}], "result": "17", "recorded": "180"}
    assert Caller().post("501", "payout-checks", **played, status=200)["verdict"] == "overpaid"
    Caller().post("501", "checked-rounds", **played, dealer="301", signer=signer("501"), status=403)
    save(recorded="180", signer=signer("501"), status=403)


def test_a_round_that_paid_nothing_is_not_said_to_be_paid_on_the_next_number(save):
    bets = [{"bet": "17", "stake": "5"}, {"bet": "14/17", "stake": "5"}]
    save(bets=bets, recorded="-10", terms="net")
    assert [(error.difference, error.slip) for error in payout_errors()] == [(-270_00, "")]
