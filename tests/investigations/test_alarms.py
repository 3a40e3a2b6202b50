import pytest

from casino.records import notices
from casino.records.queries import open_notices_for
from casino.refusals import Refused
from office.luck.tasks import check_luck
from surveillance.wheels import operations as wheels
from surveillance.wheels.tasks import check_wheels
from tests.analysis.test_luck import leaking  # noqa: F401
from tests.api.caller import Caller, signer
from tests.pages.posting import visit
from tests.players.desk import Desk
from tests.wheels.test_odds import spun


def still_open(by="501"):
    return [each["id"] for each in Caller().rows(by, "alarms")]


@pytest.fixture(params=["luck", "wheel_bias", "pair"])
def alarm(request, pit, office):
    if request.param == "pair":
        return office.pair_alarm("301", Desk(pit).add("Mr Sly"))
    return office.alarm(request.param)


@pytest.mark.usefixtures("leaking")
def test_the_alarms_of_the_luck_and_wheel_checks_wait_for_an_answer(pit):
    wheel = wheels.add_wheel(pit.act("501"), name="W-1")
    wheels.list_spins(pit.act("501"), wheel=wheel, numbers=" ".join(spun(3000, on_17=2.5)), source="Typed in")
    check_luck()
    check_wheels()
    assert [each["kind"] for each in Caller().rows("501", "alarms")] == ["luck", "wheel_bias"]


def test_to_acknowledge_an_alarm_does_not_end_it_and_the_note_is_offered_as_the_reason(pit, alarm):
    notices.acknowledge(pit.act("701"), notice=alarm, note="One high roller")
    assert still_open() == [alarm.pk]
    (link,) = (link for link in visit("501", "/cases/").links if link.startswith("/do/alarm-reason/"))
    form = visit("501", link)
    assert form["reason"] == "One high roller"
    form.sign("501")
    assert still_open() == []


@pytest.mark.parametrize("ending", ["case", "entry", "reason"])
def test_an_alarm_ends_once_in_a_case_or_a_reason(pit, office, alarm, ending):
    other = office.open()
    endings = {
        "case": lambda: office.open(alarm=alarm),
        "entry": lambda: office.add(other, alarm=alarm),
        "reason": lambda: office.explain(alarm),
    }
    endings[ending]()
    assert still_open() == list(open_notices_for(pit.person("701"))) == []
    for again in endings.values():
        with pytest.raises(Refused, match="not an open alarm"):
            again()


def test_a_reason_needs_words_and_the_signature_of_surveillance_or_the_casino_manager(office):
    alarm, api = office.alarm(), Caller()
    for reason, by in ((" ", "501"), ("One high roller", "601")):
        answer = api.send("501", "alarm-reasons", {"alarm": alarm.pk, "reason": reason, "signer": signer(by)})
        assert answer.status_code in (400, 403)
    assert still_open() == [alarm.pk]
    api.post("501", "alarm-reasons", alarm=alarm.pk, reason="One high roller", signer=signer("701"))
    assert still_open() == []


def test_any_other_notice_is_no_alarm(office):
    with pytest.raises(Refused, match="not an open alarm"):
        office.open(alarm=office.alarm("licence"))


@pytest.mark.parametrize("start", ["/do/case/?", "/do/case-entry/?case={case}&"])
def test_a_pairs_alarm_makes_the_two_subjects(pit, office, start):
    sly, case = Desk(pit).add("Mr Sly"), office.open()
    alarm = office.pair_alarm("301", sly)
    form = visit("501", f"{start.format(case=case.pk)}alarm={alarm.pk}")
    form.send({"account": "They leave together"} if "account" in form.inputs else {})
    newest = Caller().rows("501", "cases")[0]
    subjects = Caller().get("501", f"cases/{newest['id']}")["subjects"]
    assert [each["staff"] or each["player"] for each in subjects] == ["301", sly.pk]
    assert still_open() == []


def test_nobody_ends_an_alarm_about_themselves(pit, office):
    alarm = office.pair_alarm("501", Desk(pit).add("Mr Sly"))
    assert (still_open("501"), still_open("701")) == ([], [alarm.pk])
    for by, signed in (("501", "701"), ("701", "501")):
        with pytest.raises(Refused, match="not an open alarm"):
            office.explain(alarm, by=by, signer=signed)
