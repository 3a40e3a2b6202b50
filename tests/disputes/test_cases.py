"""A dispute's life, through the operations."""

from datetime import timedelta
from decimal import Decimal

import pytest

from casino.house.roles import Role
from casino.records import journal
from casino.records.models import Notice, Status
from casino.records.operations import Paper
from casino.records.players import NewPlayer
from casino.records.record_types import may_read
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from tables.disputes.models import kinds_at
from tables.disputes.operations.deadlines import OVERDUE, chase_overdue, set_inspector_limit, set_times
from tables.disputes.queries import deadlines, reports
from tables.disputes.queries.cases import Case
from tables.disputes.queries.reports import dossier_of
from tables.floor.models import Game
from tables.floor.operations import add_posting
from tables.players.queries.activity import in_report
from tests.api.caller import signed_in
from tests.board.reading import links
from tests.disputes.desk import BOTH
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import Desk as Players


def waiting(pit, minutes=0):
    found = deadlines.open_disputes(now=pit.now + timedelta(minutes=minutes))
    return [(each.waiting_for, each.overdue) for each in found]


def alerted(kind):
    return sorted(sorted(notice.addressees) for notice in Notice.objects.filter(kind=kind))


def test_each_game_has_its_own_kinds(desk):
    anywhere = {"not_paid", "underpaid", "whose_bet", "change", "pace", "dealer", "insult", "other"}
    assert set(kinds_at(Game.ROULETTE)) == anywhere | {"misplaced"}
    assert set(kinds_at(Game.BLACKJACK)) == anywhere | {"card_call", "others_box"}
    assert all(anywhere < set(kinds_at(game)) for game in Game)
    with pytest.raises(Invalid, match="cannot happen at AR1"):
        desk.open("card_call")


def test_it_names_whoever_is_dealing_or_was_when_the_paper_was_written(pit, desk):
    then = pit.now + timedelta(minutes=1)
    pit.at(14, 13)
    with journal.writing("relief", by=pit.person("101"), now=pit.now):
        add_posting(pit.table("AR1"), "break_list", dealer=pit.person("302"), since=then)
        add_posting(pit.table("AR1"), "break_list", dealer=pit.person("303"))
    assert desk.case(desk.open()).dealer.number == "303"
    assert desk.case(desk.open(act=pit.act("201", paper=Paper("77", then)))).dealer.number == "302"
    assert desk.case(desk.open("card_call", "BJ1")).dealer is None


def test_settled_first_it_closes_only_when_both_sides_are_heard(pit, desk):
    dispute = desk.open(claimed=20)
    desk.decide(dispute, by="201", payment=20)
    assert waiting(pit) == [("The player's and the dealer's accounts", False)]
    desk.note(dispute, player_account="One chip was not paid.", staff_account="   ")
    assert (desk.case(dispute).stage, waiting(pit, 8 * 60)) == ("settled", [("The dealer's account", True)])
    heard = desk.note(dispute, staff_account="I missed it.")
    assert (desk.case(dispute).stage, waiting(pit)) == ("closed", [])
    pit.void(heard)
    assert waiting(pit) == [("The dealer's account", False)]
    assert verify().findings == []


def test_a_held_bet_is_reported_and_the_decision_says_who_gets_it(pit, desk):
    dispute = desk.open("whose_bet", held=10, **BOTH)
    assert alerted("dispute") == [["pit_boss"]]
    assert deadlines.open_disputes()[0].text.endswith("A bet of 10.00 is held.")
    with pytest.raises(Invalid, match="who gets the held bet of 10"):
        desk.decide(dispute)
    desk.decide(dispute, "partly", held_to="shared")
    assert (desk.case(dispute).held, waiting(pit)) == (None, [("The other player's account", False)])
    with pytest.raises(Refused, match="no bet can be held"):
        desk.note(dispute, held=5)


@pytest.mark.parametrize(
    ("opened", "terms"),
    [({"claimed": "100.01"}, {"outcome": "rejected"}), ({}, {"payment": "100.01"})],
    ids=["claimed", "paid"],
)
def test_an_inspector_decides_up_to_the_house_amount(pit, desk, opened, terms):
    set_inspector_limit(pit.act("601"), currency=pit.house.currencies["USD"], amount=Decimal(100))
    assert desk.decide(desk.open(claimed=100), by="201", payment=100).status == Status.IN_EFFECT
    dispute = desk.open(**opened)
    with pytest.raises(Forbidden, match="pit boss or manager signs"):
        desk.decide(dispute, by="201", **terms)
    assert desk.decide(dispute, by="101", **terms).status == Status.IN_EFFECT


def test_a_currency_without_a_limit_goes_by_the_tables_maximum(pit, desk):
    set_inspector_limit(pit.act("601"), currency=pit.house.currencies["USD"], amount=Decimal(0))
    levels = [desk.case(desk.open(table="AR2", claimed=amount)).level for amount in (25_000, 26_000)]
    assert levels == ["inspector", "pit_boss"]
    assert desk.case(desk.open(claimed=1)).level == "pit_boss"


def test_it_goes_to_the_pit_boss_when_the_rules_put_it_over_the_limit(pit, desk):
    dispute = desk.open()
    desk.note(dispute, payout_check=desk.check(stake=10, recorded=325))
    assert waiting(pit) == [("The inspector to decide", False)]
    desk.note(dispute, payout_check=desk.check(stake=10, recorded=324))
    assert (waiting(pit), alerted("dispute")) == ([("The pit boss to decide", False)], [["pit_boss"]])


def test_nobody_decides_a_dispute_about_their_own_dealing(pit, desk):
    both = pit.house.add_person("250", Role.DEALER, Role.INSPECTOR)
    with pytest.raises(Forbidden, match="dealt the game"):
        desk.decide(desk.open(dealer=both), by="250")
    with pytest.raises(Forbidden):
        desk.decide(desk.open(), by="401")


def test_a_second_tablet_is_told_who_decided_first(desk):
    dispute = desk.open()
    desk.decide(dispute, payment=10)
    with pytest.raises(Refused, match=r"Amina Juma \(101\) has already decided"):
        desk.decide(dispute, by="102", payment=10)
    assert desk.case(dispute).paid == 1000


def test_a_payment_needs_a_reason_unless_it_is_what_the_rules_say(pit, desk):
    dispute = desk.open()
    with pytest.raises(Invalid, match="reason for this payment"):
        desk.decide(dispute, payment=10, reason="")
    desk.note(dispute, payout_check=desk.check(stake=10, recorded=340))
    with pytest.raises(Invalid, match=r"10\.00 is owed"):
        desk.decide(dispute, "rejected", reason="")
    with pytest.raises(Invalid, match="not upheld"):
        desk.decide(dispute, "rejected", payment=10)
    decision = desk.decide(dispute, payment=10, reason="")
    assert decision.summary == "Dispute 1: upheld, by the rules"
    assert alerted("dispute_payment") == [["pit_boss"], ["surveillance"]]


def test_only_a_standing_check_from_its_own_table_is_evidence(pit, desk):
    dispute, check = desk.open(), desk.check(recorded=340)
    with pytest.raises(Invalid, match="saved at AR1"):
        desk.note(dispute, payout_check=desk.check("AR2", stake=1000))
    desk.note(dispute, payout_check=check)
    assert desk.case(dispute).owed == 1000
    pit.void(check)
    assert desk.case(dispute).owed is None
    desk.note(dispute, payout_check=desk.check())
    assert desk.case(dispute).owed is None


def test_each_level_has_its_time_and_shuts_out_those_below(pit, desk):
    dispute = desk.open()
    assert waiting(pit, 14) + waiting(pit, 15) == [
        ("The inspector to decide", late) for late in (False, True)
    ]
    desk.pass_up(dispute, "pit_boss")
    assert waiting(pit, 59) + waiting(pit, 60) == [("The pit boss to decide", late) for late in (False, True)]
    with pytest.raises(Forbidden):
        desk.decide(dispute, by="201")
    desk.pass_up(dispute, "manager")
    with pytest.raises(Forbidden):
        desk.decide(dispute, by="101")
    with pytest.raises(Refused, match="only be passed higher"):
        desk.pass_up(dispute, "pit_boss")
    assert alerted("dispute") == [["casino_manager", "duty_manager"], ["pit_boss"]]
    assert waiting(pit, 120) == [("A manager to decide", False)]
    set_times(pit.act("601"), manager_hours=2)
    assert waiting(pit, 120) == [("A manager to decide", True)]
    assert verify().findings == []


def test_an_unsettled_dispute_is_sent_to_the_regulator(pit, desk):
    dispute = desk.open("not_paid", claimed=875, **BOTH)
    with pytest.raises(Forbidden):
        desk.send(dispute, by="101")
    with pytest.raises(Invalid, match="no ruling"):
        desk.decide(dispute, by="601", ruling=True)
    desk.send(dispute, reference="GB/2026/114")
    assert waiting(pit, 29 * 1440) == [("The regulator to rule", False)]
    assert [notice.kind for notice in pit.exceptions()] == ["dispute_regulator"]
    (reported,) = reports.in_report([dispute.shift], as_of=None).disputes
    assert (reported.claimed, reported.standing) == (87_500, "Sent to the regulator.")
    with pytest.raises(Refused, match="already been sent"):
        desk.send(dispute)
    desk.decide(dispute, "rejected", by="701", ruling=True)
    (reported,) = reports.in_report([dispute.shift], as_of=None).disputes
    assert (reported.stage, reported.standing) == ("closed", "Not upheld, decided by the regulator.")


def test_a_request_for_the_regulator_is_due_at_once_and_outlasts_a_decision(pit, desk):
    dispute, due = desk.open(**BOTH), [("A manager to send it to the regulator", True)]
    desk.ask(dispute)
    assert (waiting(pit), alerted("dispute_regulator")) == (due, [["casino_manager", "duty_manager"]])
    desk.decide(dispute, "rejected", by="601")
    assert waiting(pit) == due
    with pytest.raises(Invalid, match="reason"):
        desk.ask(dispute, withdrawn=True)
    desk.ask(dispute, withdrawn=True, reason="He has seen the tape")
    assert waiting(pit) == []
    desk.ask(dispute)
    desk.send(dispute)
    assert waiting(pit) == [("The regulator to rule", False)]


def test_an_appeal_counts_what_was_already_paid(desk):
    dispute = desk.open(**BOTH)
    desk.note(dispute, payout_check=desk.check(recorded=330))
    desk.decide(dispute, "partly", by="201", payment=5)
    desk.pass_up(dispute, "pit_boss")
    assert (desk.case(dispute).stage, desk.case(dispute).owed) == ("open", 1500)
    desk.decide(dispute, payment=15, reason="")
    assert (desk.case(dispute).stage, desk.case(dispute).paid) == ("closed", 2000)


@pytest.mark.both_databases
def test_only_a_signed_payment_at_the_cash_desk_is_an_adjustment(pit, desk):
    def adjustments(as_of=None):
        return [(str(a.table), a.amount) for a in reports.in_report([dispute.shift], as_of=as_of).adjustments]

    dispute = desk.open(**BOTH)
    at_the_table = desk.decide(desk.open(**BOTH), payment=70)
    decision = desk.decide(dispute, payment=850, paid_at="cash_desk")
    assert [may_read(pit.person("401"), each) for each in (decision, at_the_table)] == [True, False]
    assert (adjustments(), waiting(pit)) == ([], [("The cash desk to pay", False)])
    with pytest.raises(Refused, match="waits for the cashier"):
        desk.decide(dispute, payment=850)
    before = journal.head().entry
    pit.finish(decision)
    paid = journal.head().entry
    pit.void(decision)
    assert [adjustments(entry) for entry in (before, paid, None)] == [[], [("AR1", -85_000)], []]
    stages = [reports.in_report([dispute.shift], as_of=at).disputes[0].stage for at in (before, paid, None)]
    assert stages == ["open", "closed", "open"]
    assert waiting(pit) == [("The inspector to decide", False)]


def test_a_later_payment_belongs_to_the_day_it_is_made(pit, desk):
    dispute = desk.open(**BOTH)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    signed_off = journal.head().entry
    with pytest.raises(Refused, match="signed off"):
        desk.decide(dispute, payment=40, paid_at="cash_desk")
    pit.at(15, 12)
    pit.start_day(DAY.replace(day=15))
    decision = pit.finish(desk.decide(dispute, payment=40, paid_at="cash_desk"))
    first, second = (
        reports.in_report([r.shift], as_of=at) for r, at in [(dispute, signed_off), (decision, None)]
    )
    assert (first.adjustments, first.disputes[0].standing) == ((), "Unsettled, with the inspector.")
    assert [(a.amount, a.dispute) for a in second.adjustments] == [(-4000, dispute)]


def test_a_dispute_cannot_be_voided_from_under_its_decision(pit, desk):
    mistaken, real = desk.open(), desk.open()
    pit.void(mistaken)
    with pytest.raises(Refused, match="is void"):
        desk.note(pit.fresh(mistaken), video="Camera 1")
    desk.ask(real)
    with pytest.raises(Refused, match="rests on Dispute 2"):
        pit.void(real, by="201")
    assert [each.record for each in deadlines.open_disputes()] == [real]
    assert [each.record for each in reports.in_report([real.shift], as_of=None).disputes] == [real]


def test_one_from_paper_goes_into_its_period_over_a_managers_signature(pit, desk):
    period, then = pit.table("AR1").period, pit.now
    pit.at(14, 22)
    pit.shift_count("AR1")
    with pytest.raises(Invalid, match="AR1 was in Early"):
        desk.open(act=pit.act("201", paper=Paper("12", then)), period=pit.table("AR1").period)
    dispute = desk.open(act=pit.act("201", paper=Paper("12", then)))
    assert (dispute.period, waiting(pit)) == (period, [])
    pit.finish(dispute)
    assert waiting(pit) == [("The inspector to decide", True)]


def test_a_note_says_only_what_is_new(pit, desk):
    dispute = desk.open(claimed=20, player=NewPlayer(name="Ana Ruiz"))
    known = {"claimed": 20, "player": desk.case(dispute).player, "dealer": pit.person("301")}
    with pytest.raises(Invalid, match="nothing new to add"):
        desk.note(dispute, **known)
    assert desk.note(dispute, **known, video="Camera 4").summary == "Dispute 1: a video reference"


def test_a_pits_open_disputes_take_one_query(pit, desk, django_assert_num_queries):
    salon = pit.house.add_pit("Salon")
    pit.house.add_table("AR9", pit=salon)
    pit.start_day(pit=salon)
    desk.open()
    desk.open("pace", "AR9")
    with django_assert_num_queries(1):
        (found,) = deadlines.open_disputes(salon, now=pit.now)
        assert found.text == "Game too slow or too fast at AR9. Waiting for the inspector to decide."


@pytest.mark.both_databases
def test_each_time_that_runs_out_alerts_those_above_once(pit, desk):
    def chased(minutes):
        pit.now += timedelta(minutes=minutes)
        before = journal.head().entry
        chase_overdue(pit.now)
        return [(n.text, Role.PIT_BOSS in n.addressees) for n in Notice.objects.filter(entry__gt=before)]

    dispute = desk.open()
    desk.ask(desk.open("pace"))
    late = "Dispute 1: Paid too little at AR1. Waiting for the {} to decide (overdue)."
    assert [chased(14), chased(1), chased(1)] == [[], [(late.format("inspector"), True)], []]
    desk.pass_up(dispute, "pit_boss")
    assert [chased(59), chased(1), chased(600)] == [[], [(late.format("pit boss"), False)], []]
    assert verify().findings == []


def test_one_put_into_an_earlier_period_does_not_name_todays_dealer(pit, desk):
    period = pit.table("AR1").period
    pit.at(14, 22)
    pit.shift_count("AR1")
    case = desk.case(pit.finish(desk.open(period=period)))
    assert (case.dealer, case.arose_at) == (None, period.started_at)


def test_a_barred_player_named_in_place_of_another_raises_the_alert(pit, desk):
    barred = Players(pit).bar(NewPlayer(name="Lee"))
    desk.note(desk.open(player=NewPlayer(name="Ana")), player=barred)
    assert len(alerted("barred_player")) == 2


@pytest.mark.both_databases
def test_what_the_cash_desk_pays_is_the_players_cash_out(pit, desk):
    book = Players(pit)
    book.cash_out(wong := book.add("Wong"), 9500)
    desk.decide(desk.open(player=wong), payment=700)
    decision = desk.decide(desk.open(player=wong), payment=600, paid_at="cash_desk")
    assert book.log() == {"Wong": (0, 9500, False)}
    pit.finish(decision)
    assert (book.log(), book.due()) == ({"Wong": (0, 10_100, True)}, [("Wong", DAY)])
    assert "Dispute decision 2, by Joyce Massawe (401)" in visit("401", f"/cash-log/?day={DAY}").text
    assert "Dispute decision 2" in visit("401", wong).text
    pit.void(decision)
    assert (book.log(), len(book.alerts("cash_flag_lowered"))) == ({"Wong": (0, 9500, False)}, 1)


def test_that_cash_follows_whoever_is_named_afterwards_but_not_in_a_finished_report(pit, desk):
    book, dispute = Players(pit), desk.open()
    pit.finish(desk.decide(dispute, payment=11_000, paid_at="cash_desk"))
    entries = [journal.head().entry]
    for name in ("Ana", "Lee"):
        named = desk.note(dispute, player=NewPlayer(name=name))
        entries.append(journal.head().entry)
        assert (book.log(), book.due()) == ({name: (0, 11_000, True)}, [(name, DAY)])
    pit.void(named)
    assert (book.due(), book.due_flags()) == ([("Ana", DAY)], 1)
    reported = [[row.person.name for row in in_report([dispute.shift], as_of=at)] for at in entries]
    assert reported == [["Nobody named"], ["Ana"], ["Lee"]]
    assert verify().findings == []


def test_time_runs_from_when_a_clock_that_was_ahead_is_put_right(pit, desk, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: pit.now)
    pit.now += timedelta(days=300)
    dispute = desk.open()
    chase_overdue(pit.now + timedelta(minutes=15))
    put_right = pit.now = pit.now - timedelta(days=300)
    chase_overdue(pit.now)
    pit.now += timedelta(minutes=5)
    desk.note(dispute, video="Camera 4")
    due = put_right + timedelta(minutes=15)
    assert [each.due_at for each in deadlines.open_disputes()] == [due]
    assert dossier_of(desk.case(dispute)).due_at == due
    for _ in range(2):
        chase_overdue(due)
    assert Notice.objects.filter(kind=OVERDUE, at=due).count() == 1
    assert verify().findings == []


def test_a_clock_that_is_days_behind_moves_no_deadline(pit, desk):
    desk.open()
    before = journal.head().entry
    chase_overdue(pit.now - timedelta(days=300))
    assert journal.head().entry == before


def test_a_case_lists_what_was_done_whatever_the_summaries_say(pit, desk, monkeypatch):
    dispute = desk.open(claimed=10, held=10)
    with monkeypatch.context() as patch:
        patch.setattr(Case, "__str__", lambda case: "Shauri 1")
        pit.void(desk.note(dispute, video="Camera 4", player=NewPlayer(name="Ana")))
        desk.note(dispute, payout_check=(check := desk.check(recorded=340)))
        desk.pass_up(dispute, "pit_boss")
        desk.decide(dispute, payment=10, held_to="house")
    events = dossier_of(desk.case(dispute)).events
    assert [event.text for event in events] == [
        "Opened: paid too little at AR1",
        "Added: the player, a video reference",
        f"Added: {check.label.lower()}",
        "Passed to the pit boss",
        "Decided: upheld, by the rules",
    ]
    assert [(fact.label, fact.text) for fact in events[1].facts] == [
        ("Player", "Ana"),
        ("Video reference", "Camera 4"),
    ]
    assert "Held bet: To the house" in visit("101", f"/disputes/{dispute.pk}/").text


def test_closed_disputes_come_a_page_at_a_time_latest_first(pit, desk, monkeypatch):
    def listed(query=""):
        return [name for name in links("101", f"/disputes/{query}") if name.startswith("Dispute ")]

    monkeypatch.setattr("tables.disputes.views.PER_PAGE", 2)
    for _ in range(3):
        desk.decide(desk.open(**BOTH), "rejected")
    older = links("101", "/disputes/")["Older"]
    assert (listed(), listed(older)) == (["Dispute 3", "Dispute 2"], ["Dispute 1"])


def test_the_open_disputes_are_sent_again_only_when_something_has_changed(pit, desk, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: pit.now)
    client, htmx = signed_in("101"), {"HX-Request": "true"}
    refresh = client.get("/disputes/").context["refresh"]
    assert client.get(refresh, headers=htmx).status_code == 204
    desk.open()
    part = client.get(refresh, headers=htmx).content.decode().strip()
    assert part.startswith('<section id="open-disputes"')
    assert "The inspector to decide" in part
