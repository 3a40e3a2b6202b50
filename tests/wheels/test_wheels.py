from collections import Counter
from datetime import timedelta
from io import BytesIO
from unittest.mock import patch

import pytest
from django.db import OperationalError
from django.utils import timezone
from playwright.sync_api import expect

from casino.records import journal
from casino.records.models import Notice
from casino.records.operations import OperationContext
from casino.records.queries import open_notices_for
from casino.records.verification import verify
from casino.refusals import Refused
from office.tasks import nightly
from surveillance.audit.operations.logs import remove_log
from surveillance.wheels import imports, operations, queries, tasks
from surveillance.wheels.models import LastCheck, RouletteWheel
from tests.api.caller import Caller
from tests.audit.desk import Desk
from tests.pages.driver import Tablet
from tests.wheels.test_odds import spun

pytestmark = pytest.mark.both_databases

BIASED = spun(3_000, on_17=2.5)


@pytest.fixture
def wheel(pit):
    return operations.add_wheel(pit.act("501"), name="W-1", table=pit.table("AR1"))


def enter(pit, wheel, numbers, **options):
    given = {"numbers": " ".join(numbers), "source": "Typed in", **options}
    return operations.list_spins(pit.act("501"), wheel=wheel, **given)


def counts(wheel):
    wheel.refresh_from_db()
    return {pocket: n for pocket, n in queries.checked(wheel).check.counts.items() if n}


def alarms(pit, number):
    return [n.text for n in open_notices_for(pit.person(number)) if n.kind == "wheel_bias"]


def row(number, result, time="2026-03-14 14:00", player="A"):
    return f"AR1,{number},{time},301,{player},1,10,{result},-10"


def test_the_nightly_task_alarms_managers_and_surveillance_once(pit, wheel):
    enter(pit, wheel, BIASED)
    nightly()
    tasks.check_wheels()
    assert alarms(pit, "501") == alarms(pit, "601")
    (text,) = alarms(pit, "501")
    assert text.startswith("Wheel W-1, at AR1: The 3,000 spins do not fit a fair wheel, favouring 17.")
    assert alarms(pit, "101") == []
    assert verify().ok


@pytest.mark.slow
def test_the_nightly_task_runs_once_a_gaming_day(pit, wheel):
    nightly()
    first = LastCheck.objects.get().at
    nightly()
    assert LastCheck.objects.get().at == first
    with patch.object(timezone, "now", return_value=first + timedelta(days=1)):
        nightly()
    assert LastCheck.objects.get().at == first + timedelta(days=1)


def test_a_service_starts_the_test_afresh_and_it_can_alarm_again(pit, wheel):
    enter(pit, wheel, BIASED)
    tasks.sweep_spins()
    operations.service_wheel(pit.act("601"), wheel=wheel, reason="Levelled")
    assert counts(wheel) == {}
    with pytest.raises(Refused, match="already has all of these"):
        enter(pit, wheel, BIASED)
    enter(pit, wheel, spun(3_000, seed=2, on_5=2.5))
    tasks.sweep_spins()
    assert Notice.objects.filter(kind="wheel_bias").count() == 2


def test_a_voided_list_no_longer_counts(pit, wheel):
    enter(pit, wheel, ["5", "5"])
    Desk(pit).void(enter(pit, wheel, BIASED))
    tasks.sweep_spins()
    assert counts(wheel) == {"5": 2}
    assert (LastCheck.objects.get().spins, alarms(pit, "501")) == (2, [])


def test_a_later_export_that_overlaps_an_earlier_one_counts_once(pit, wheel):
    spins = spun(500)
    enter(pit, wheel, spins[:300])
    with pytest.raises(Refused, match="already has 200 of these 400 spins"):
        enter(pit, wheel, spins[100:])
    enter(pit, wheel, spins[100:], only_new=True)
    assert queries.listed_spins(wheel) == spins


def test_audited_rounds_count_once_each_and_go_with_their_log(pit):
    desk = Desk(pit)
    desk.audit(row(1, 17), row(1, 17, player="B"), row(2, "no spin"), row(3, 5), row(4, 8), row(4, 9))
    second = desk.audit(row(3, 5), row(5, 17), row(3, 5, "2026-03-13 14:00"), name="again.csv")
    desk.audit("AR1,2026-03-14,1,10,30,-10", header="table,time,bet,stake,result,net")
    tasks.sweep_spins()
    wheel = RouletteWheel.objects.get()
    assert (wheel.name, counts(wheel)) == ("AR1-1", {"17": 2, "5": 2})
    remove_log(pit.act("501"), log=second, reason="The wrong table")
    assert counts(wheel) == {"17": 1, "5": 1}
    assert verify().ok


def test_spins_follow_the_wheel_that_was_on_the_table_at_the_time(pit, wheel):
    moved = pit.act("501").now + timedelta(hours=1)
    spare = operations.add_wheel(
        OperationContext(pit.person("501"), now=moved), name="W-2", table=pit.table("AR1")
    )
    around = [(moved + timedelta(minutes=step)).isoformat() for step in (-1, 1)]
    Desk(pit).audit(row(1, 17, around[0]), row(2, 5, around[1]))
    tasks.sweep_spins()
    assert (counts(wheel), wheel.table) == ({"17": 1}, None)
    assert counts(spare) == {"5": 1}


def rows_of(spins, time="2026-03-14 14:00"):
    return [row(number, pocket, time) for number, pocket in enumerate(spins, 1)]


def test_spins_that_are_typed_in_and_later_audited_count_once(pit, wheel):
    spins = spun(60)
    enter(pit, wheel, spins[:40])
    Desk(pit).audit(*rows_of(spins[10:]))
    tasks.sweep_spins()
    assert counts(wheel) == Counter(spins)


def test_spins_logged_before_a_service_cannot_be_typed_in_after_it(pit, wheel):
    Desk(pit).audit(*rows_of(spun(20), "2026-03-13 14:00"))
    tasks.sweep_spins()
    operations.service_wheel(pit.act("601"), wheel=wheel, reason="Levelled")
    with pytest.raises(Refused, match="already has all of these"):
        enter(pit, wheel, spun(20))


def test_a_moved_wheel_takes_no_spins_from_before_it_came(pit, wheel):
    now = pit.act("501").now
    operations.move_wheel(OperationContext(pit.person("501"), now=now), wheel=wheel, table=pit.table("AR2"))
    earlier, later = ((now + timedelta(minutes=step)).isoformat() for step in (-1, 1))
    Desk(pit).audit(
        row(1, 17, earlier), *(r.replace("AR1", "AR2") for r in (row(2, 5, earlier), row(3, 8, later)))
    )
    tasks.sweep_spins()
    assert counts(wheel) == {"17": 1, "8": 1}


def test_a_removed_log_takes_its_alarm_off_the_list_and_the_wheel_can_alarm_again(pit, wheel):
    log = Desk(pit).audit(*rows_of(["17", "17", "5"] * 10))
    tasks.sweep_spins()
    assert LastCheck.objects.get().biased
    remove_log(pit.act("501"), log=log, reason="The wrong table")
    tasks.sweep_spins()
    assert LastCheck.objects.values_list("spins", "biased").get() == (0, False)
    enter(pit, wheel, BIASED)
    tasks.sweep_spins()
    assert Notice.objects.filter(kind="wheel_bias").count() == 2
    assert verify().ok


def test_a_log_that_is_audited_again_gives_its_spins_again(pit, wheel):
    log = Desk(pit).audit(row(1, 17))
    with patch.object(imports, "_spins", return_value=[]):
        tasks.sweep_spins()
    Desk(pit).again(log)
    tasks.sweep_spins()
    assert (counts(wheel), LastCheck.objects.get().spins) == ({"17": 1}, 1)


def test_a_log_that_cannot_be_read_for_spins_says_so_and_holds_up_nothing_else(pit, wheel):
    bad = Desk(pit).audit(row(1, 17))
    Desk(pit).audit(row(2, 5))
    enter(pit, wheel, BIASED)
    real = imports._spins
    with patch.object(imports, "_spins", lambda log: 1 / 0 if log == bad else real(log)):
        tasks.sweep_spins()
    bad.refresh_from_db()
    assert "could not be added" in bad.notes[-1]
    assert not queries.unread_logs().exists()
    assert LastCheck.objects.values_list("spins", "biased").get() == (3_001, True)


def test_a_busy_database_only_puts_a_log_off(pit, wheel):
    Desk(pit).audit(row(1, 17))
    with patch.object(imports, "_spins", side_effect=OperationalError):
        tasks.sweep_spins()
    tasks.sweep_spins()
    assert counts(wheel) == {"17": 1}


def test_a_check_that_a_log_overtakes_is_not_kept(pit, wheel):
    log, real = Desk(pit).audit(row(1, 17)), operations.journal.writing

    def overtaken(*given, **named):
        with patch.object(operations.journal, "writing", real):
            operations.save_logged_spins(log, imports.spins_in(log), now=timezone.now())
        return real(*given, **named)

    with patch.object(operations.journal, "writing", overtaken):
        operations.check_wheel(wheel.pk, now=timezone.now())
    tasks.sweep_spins()
    assert LastCheck.objects.get().spins == 1


def test_a_wheel_must_suit_its_table(pit):
    for table, pockets, said in (("BJ1", 37, "BJ1 has no wheel"), ("AR1", 38, "AR1 plays with 37 pockets")):
        with pytest.raises(Refused, match=said):
            operations.add_wheel(pit.act("501"), name="W", table=pit.table(table), pockets=pockets)
    assert not RouletteWheel.objects.exists()


def test_the_api_takes_numbers_or_a_file_and_gives_the_test(pit):
    caller = Caller()
    wheel = caller.post("501", "wheel-additions", name="W-1", table="AR1")["id"]
    for _ in range(2):
        caller.post("501", "spin-lists", key="once", wheel=wheel, numbers="17 0")
    file = BytesIO("\n".join(BIASED).encode())
    file.name = "display.txt"
    sent = caller.client("501").post(
        "/api/v1/spin-lists/", {"wheel": wheel, "file": file}, headers={"Idempotency-Key": "file"}
    )
    assert sent.status_code == 201, sent.content
    found = caller.get("601", f"roulette-wheels/{wheel}")
    assert (found["spins"], found["biased"], found["suspects"]) == (3_002, True, [17])
    assert found["wheel"]["alarm"] == Notice.objects.get(kind="wheel_bias").pk


def test_a_wheel_s_earlier_spins_are_not_read_under_the_write_lock(pit, wheel, monkeypatch):
    is_locked, read = [], queries.logged_spins

    def watched(*given, **options):
        is_locked.append(journal.is_open())
        return read(*given, **options)

    monkeypatch.setattr(queries, "logged_spins", watched)
    Caller().post("501", "spin-lists", wheel=wheel.pk, numbers=" ".join(BIASED))
    assert set(is_locked) == {False}
    with pytest.raises(Refused, match="already has all of these spins"):
        enter(pit, wheel, BIASED)


def test_surveillance_names_a_wheel_and_enters_its_spins_in_a_browser(pit, page, site):
    tablet = Tablet(page, site).sign_in("501")
    page.goto("/audit/wheels/")
    page.get_by_role("link", name="Name the wheel at AR1").click()
    page.get_by_label("Serial number or name").fill("<b>W-9")
    tablet.submit()
    page.get_by_label("Winning numbers").fill("17 0 44")
    tablet.tap("Add and test")
    expect(page.locator("#numbers-problem")).to_contain_text("“44” is not a number of this wheel")
    assert page.get_by_label("Winning numbers").input_value() == "17 0 44"
    page.get_by_label("Winning numbers").fill("")
    content = ",".join(BIASED).encode()
    page.get_by_label("Or a file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )
    tablet.tap("Preview").sees("3,000").tap("Add and test")
    expect(page.locator(".suspect text")).to_have_text(["17"])
    page.goto("/waiting/")
    assert "Wheel <b>W-9, at AR1: The 3,000 spins do not fit" in page.locator("main").inner_text()


def test_a_spare_wheel_that_has_never_been_on_a_table_is_tested_like_any_other(pit):
    spare = operations.add_wheel(pit.act("501"), name="Spare")
    assert Caller().get("501", f"roulette-wheels/{spare.pk}")["spins"] == 0
    enter(pit, spare, ["17", "0", "17"])
    tasks.check_wheels()
    assert counts(spare) == {"0": 1, "17": 2}


def test_lists_count_by_whether_they_were_entered_after_the_service_whatever_the_clock_said(pit, wheel):
    pit.now += timedelta(days=301)
    enter(pit, wheel, ["5", "5"])
    pit.now -= timedelta(days=1)
    operations.service_wheel(pit.act("601"), wheel=wheel, reason="Levelled")
    pit.now -= timedelta(days=300)
    enter(pit, wheel, ["17"])
    assert counts(wheel) == {"17": 1}


def test_a_service_and_a_move_made_300_days_ahead_date_from_when_the_clock_is_put_right(pit, wheel):
    now = pit.now + timedelta(hours=1)
    pit.now += timedelta(days=300)
    spare = operations.add_wheel(pit.act("501"), name="W-2", table=pit.table("AR1"))
    operations.service_wheel(pit.act("601"), wheel=spare, reason="Levelled")
    pit.now = now
    with patch.object(timezone, "now", return_value=now):
        tasks.sweep_spins()
    around = [(now + timedelta(minutes=step)).isoformat() for step in (-1, 1)]
    Desk(pit).audit(row(1, 17, around[0]), row(2, 5, around[1]))
    tasks.sweep_spins()
    assert (counts(wheel), counts(spare), verify().findings) == ({"17": 1}, {"5": 1}, [])


def test_a_wheels_page_reads_its_last_check_until_its_spins_change(pit, wheel, monkeypatch):
    enter(pit, wheel, BIASED)
    enter(pit, wheel, ["5"] * 3, in_order=False)
    tasks.sweep_spins()
    afresh = queries.checked(wheel)
    with monkeypatch.context() as patched:
        patched.delattr(queries, "checked")
        kept = queries.last_checked(wheel)
    assert (kept, list(kept.check.counts)) == (afresh, list(afresh.check.counts))
    enter(pit, wheel, ["1", "2"])
    assert queries.last_checked(wheel).check.spins == 3_005
