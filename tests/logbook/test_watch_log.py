import re
from datetime import timedelta

import pytest

from casino.house.models import Player
from casino.house.roles import Role
from casino.records.models import Revision
from casino.records.players import NewPlayer
from casino.records.queries import open_notices_for, waiting_count
from casino.refusals import Invalid, Refused
from casino.web import pdf
from tests import worked_day
from tests.api.caller import Caller, signed_in
from tests.disputes.desk import Desk
from tests.logbook import desk
from tests.pages.posting import visit
from tests.whole.tour import tour_of

TELLTALE = re.compile(rb"zebra|surveillance note|surveillance log|report in confidence", re.IGNORECASE)


@pytest.mark.slow
def test_nothing_that_the_pit_or_the_cash_desk_can_open_shows_a_sign_of_it(pit, monkeypatch):
    tour = tour_of(pit)
    monkeypatch.setattr(pdf, "_has_pango", [False])
    roles = (Role.PIT_BOSS, Role.INSPECTOR, Role.DEALER, Role.CHIPPER, Role.CASHIER, Role.COUNT_TEAM)
    staff = pit.house.add_person("999", *roles)
    addresses, waiting = tour.addresses(), waiting_count(staff)
    about = {"table": "OPEN", "staff": staff, "player": NewPlayer(name="Zebra Jones")}
    note = desk.watch(pit, "Zebra", follows=tour.fill, tell_manager=True, **about)
    secret = desk.report(pit, "approach", "Zebra", in_confidence=True, **about)
    Desk(pit).attach(note, name="zebra.png", by="501")
    handover = pit.hand_over(sign=False)
    browser, program, seen = signed_in("999"), Caller().client("999"), []
    more = [f"{start}/records/{r.pk}/" for start in ("", "/api/v1") for r in (note, secret, handover)]
    more += ["/search/?q=zebr", "/api/v1/search/?q=zebr", "/registers/?table=OPEN"]
    for address in [*addresses.values(), *more]:
        for each in {address, address.replace("2026-03-14", "2026-03-15")} - {"/api/v1/schema/"}:
            response = (program if each.startswith("/api/") else browser).get(each)
            seen += [each] if TELLTALE.search(response.getvalue()) else []
    assert seen == []
    assert waiting_count(staff) == waiting + 1, "Only the handover has been added."
    assert TELLTALE.search(signed_in("501").get("/registers/?table=OPEN").content)


def test_it_is_never_voided_and_never_revises_a_finished_report(pit):
    worked_day.play(pit)
    revisions, exceptions = Revision.objects.count(), pit.exceptions()
    note = desk.watch(pit, table="AR1")
    assert note.shift.day.signed_off
    Desk(pit).attach(note, by="501")
    desk.report(pit, table="AR1", in_confidence=True)
    with pytest.raises(Refused, match="Follow it up"):
        pit.void(note, by="501")
    assert (Revision.objects.count(), pit.exceptions()) == (revisions, exceptions)


def test_a_note_follows_up_another_and_may_alert_the_managers(pit):
    first = desk.watch(pit, player=NewPlayer(description="Grey jacket"), camera="12")
    page = visit("501", f"/do/watch-note/?follows={first.pk}").send(account="Not so", tell_manager="on")
    assert page.url == "/surveillance-log/"
    assert "Follows up Surveillance note 1" in page.text
    assert "Player: Grey jacket" in page.text
    assert not Player.objects.exists()
    assert [n.text for n in open_notices_for(pit.person("701"))] == ["From surveillance. Observation: Not so"]
    assert [row["account"] for row in Caller().rows("901", "surveillance-log", follows=first.pk)] == [
        "Not so"
    ]
    with pytest.raises(Invalid, match="still to come"):
        desk.watch(pit, seen_at=pit.now + timedelta(hours=1))


def test_a_refusal_does_not_name_a_note_that_was_given_in_place_of_another_form(pit):
    pit.open("AR1")
    answer = Caller().send(
        "101", "fills", {"table": "AR1", "chips": {"25": 20}, "replaces": desk.watch(pit).pk}
    )
    assert answer.status_code == 403
    assert not TELLTALE.search(answer.content)
