from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from casino.backup import databases, format
from casino.house.models import House
from casino.records import canonical, guards, journal, notices
from casino.records.models import Head, JournalEntry, Record
from casino.refusals import Refused
from office.safeguards import operations as safeguards
from office.safeguards.models import Safeguard
from office.tasks import nightly
from tests.browsing import assert_accessible, sign_in_as
from tests.records.test_at_once import at_once

FIRST = datetime(2026, 3, 15, 11, tzinfo=UTC)


def after(**since):
    return patch.object(timezone, "now", return_value=FIRST + timedelta(**since))


def night(**since):
    with after(**since):
        nightly()


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"
    return settings.BACKUP_DIR


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def states(client, **since):
    with after(**since):
        answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["status"]) == (200, "ok")
    return answer.json()["verification"]["state"], answer.json()["backup"]["state"]


def as_manager(client, pit, address, **since):
    with after(**since):
        client.force_login(pit.person("601").account, backend="casino.web.access.StaffBackend")
        return client.get(address)


def alerts(pit):
    return [
        n.text
        for n in notices.open_notices().filter(kind="verification_failed")
        if n.is_for(pit.person("601"))
    ]


def tamper(pit):
    pit.open("AR1")
    pit.fill("AR1", {25: 80})
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    with guards.lifted():
        Record.objects.filter(label="Fill 1").update(amount=1)


def test_each_day_is_backed_up_once_and_the_newest_are_kept(pit, folder, settings, client):
    settings.BACKUPS_KEPT = "2"
    folder.mkdir()
    others = ["before-upgrade-20260101T000000Z.pitbook", "nightly-mine.pitbook"]
    for name in others:
        (folder / name).touch()
    for hours in (0, 5, 24, 48):
        night(hours=hours)
    kept = ["nightly-20260316T110000Z.pitbook", "nightly-20260317T110000Z.pitbook"]
    assert names(folder) == sorted(kept + others)
    assert format.check(folder / kept[-1]).anchor == journal.anchor()
    with after(hours=49):
        well = {"state": "ok", "succeeded_at": "2026-03-17T11:00:00Z"}
        assert client.get("/healthz").json().items() >= {"verification": well, "backup": well}.items()
    home = as_manager(client, pit, "/overview/", hours=49).text
    assert ("Backed up on 17 Mar 2026" in home, "The nightly" in home) == (True, False)
    assert states(client, hours=48 + 31) == ("late", "late")
    assert "The nightly backup is late" in as_manager(client, pit, "/overview/", hours=48 + 31).text


def test_a_worker_that_never_ran_is_noticed(pit, client):
    MigrationRecorder.Migration.objects.update(applied=FIRST)
    assert states(client, hours=1) == ("pending", "pending")
    assert states(client, hours=7) == ("late", "late")


def test_a_failed_backup_is_shown_and_tried_again_after_an_hour(pit, folder, client):
    folder.write_text("in the way")
    night(minutes=0)
    assert states(client, minutes=1) == ("ok", "failed")
    assert str(folder) not in client.get("/healthz").text
    assert str(folder) in as_manager(client, pit, "/api/v1/nightly/", minutes=1).json()["backup"]["failure"]
    folder.unlink()
    night(minutes=55)
    assert not folder.exists()
    night(minutes=61)
    assert states(client, minutes=62) == ("ok", "ok")


def test_a_mistyped_number_to_keep_removes_nothing_and_is_shown(pit, folder, settings):
    settings.BACKUPS_KEPT = "0"
    night(days=0)
    night(days=1)
    assert len(names(folder)) == 2
    assert "PITBOOK_BACKUPS_KEPT" in Safeguard.objects.get(task="backup").failure


def test_a_worker_that_died_at_it_is_relieved_after_three_hours(pit, folder):
    with patch.object(format, "write", side_effect=SystemExit), pytest.raises(SystemExit):
        night(hours=0)
    night(hours=2)
    assert names(folder) == []
    night(hours=3)
    assert names(folder) == ["nightly-20260315T140000Z.pitbook"]


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_failed_verification_reaches_the_managers_once_and_spares_the_sound_backups(
    pit, folder, settings, client
):
    settings.BACKUPS_KEPT = "1"
    night(days=0)
    tamper(pit)
    night(days=1)
    night(days=2)
    (alert,) = alerts(pit)
    assert "Fill 1: altered (amount)" in alert
    assert states(client, days=2) == ("failed", "ok")
    assert names(folder) == ["nightly-20260315T110000Z.pitbook", "unverified-20260317T110000Z.pitbook"]


@pytest.mark.slow
def test_a_journal_rebuilt_since_last_night_is_caught(pit):
    night(days=0)
    last = JournalEntry.objects.latest("entry")
    text = f"{last.text} "
    rebuilt = canonical.sha256(JournalEntry.objects.get(entry=last.entry - 1).hash, text)
    with guards.lifted():
        JournalEntry.objects.filter(entry=last.entry).update(text=text, hash=rebuilt)
        Head.objects.update(hash=rebuilt)
    night(days=1)
    (alert,) = alerts(pit)
    assert f"Entry {last.entry} does not match the anchor" in alert


def test_a_journal_too_broken_to_take_an_alert_still_shows_as_failed(pit, client):
    Head.objects.update(entry=3)
    night(days=0)
    assert states(client, days=0) == ("failed", "ok")


def test_a_practice_casino_is_verified_and_takes_no_backups(pit, folder, client):
    with journal.writing("practise", by=None, now=pit.now):
        journal.put(House.get(), practice=True)
    night(days=0)
    assert (states(client, days=0), folder.exists()) == (("ok", "off"), False)


@pytest.mark.both_databases
def test_four_workers_at_once_take_one_backup(transactional_db, pit, folder):
    with patch.object(folder_module := safeguards.folder, "new_path", wraps=folder_module.new_path) as begun:
        at_once(*[lambda: safeguards.verify_and_back_up(FIRST.date())] * 4)
    assert (begun.call_count, len(names(folder))) == (1, 1)
    assert not Safeguard.objects.exclude(failure="").exists()


def test_the_managers_home_is_loud_about_a_failure(page, site, pit):
    tamper(pit)
    nightly()
    sign_in_as(page, site, pit.person("601").account)
    page.goto("/overview/")
    assert "Fill 1: altered" in page.get_by_role("alert").filter(has_text="verification failed").inner_text()
    assert "Backed up on" in page.locator("#safeguards").inner_text()
    assert_accessible(page)


@pytest.mark.both_databases
def test_the_role_that_serves_can_do_the_nightly_work_and_cannot_restore(pit, folder, client):
    if connection.vendor == "postgresql":
        # Undone with the test's transaction.
        connection.cursor().execute("CREATE ROLE nightly_server")
        guards.grant("nightly_server")
        connection.cursor().execute("SET LOCAL ROLE nightly_server")
    night(days=0)
    assert states(client, days=0) == ("ok", "ok")
    if connection.vendor == "postgresql":
        with pytest.raises(Refused, match="database's owner"), databases.current().transaction():
            guards.drop()


def played_night(pit, **since):
    pit.click("AR1", 20)
    night(**since)


@pytest.mark.slow
def test_backups_are_kept_by_their_place_in_the_journal_whatever_the_clock_said(pit, folder, settings):
    settings.BACKUPS_KEPT = "3"
    pit.open("AR1")
    for days in (0, 301, 302, 3, 4):
        played_night(pit, days=days)
    assert [name[8:16] for name in names(folder)] == ["20260318", "20260319", "20270111"]
    played_night(pit, days=-300)
    played_night(pit, days=6)
    assert [name[8:16] for name in names(folder)] == ["20250519", "20260319", "20260321"]


@pytest.mark.slow
def test_of_backups_of_the_same_records_one_dated_in_the_future_goes_first(pit, folder, settings):
    settings.BACKUPS_KEPT = "2"
    for days in (300, 1, 2):
        night(days=days)
    assert [name[8:16] for name in names(folder)] == ["20260316", "20260317"]


def test_backups_that_a_restore_left_behind_are_counted_apart_and_a_damaged_one_goes_first(
    pit, folder, settings
):
    settings.BACKUPS_KEPT = "2"
    folder.mkdir()
    for day in (1, 2):
        with (folder / f"nightly-2026030{day}T000000Z.pitbook").open("wb") as stream:
            format.write(stream, format.Header("0.3.0", "", f"{9000 + day}:{'a' * 64}", []), [])
    night(days=0)
    (folder / "nightly-20260315T120000Z.pitbook").write_bytes(b"cut off")
    night(days=1)
    assert [name[12:19] for name in names(folder)] == ["0301T00", "0302T00", "0315T11", "0316T11"]


def test_a_success_dated_in_the_future_does_not_hide_a_worker_that_has_stopped(pit, client):
    MigrationRecorder.Migration.objects.update(applied=FIRST + timedelta(days=300))
    assert states(client, days=1) == ("late", "late")
    night(days=300)
    assert states(client, days=1) == ("late", "late")
    night(days=1)
    assert states(client, days=1) == ("ok", "ok")


def test_a_backup_that_does_not_read_back_pushes_out_no_older_one(house, folder, settings, monkeypatch):
    settings.BACKUPS_KEPT = "1"
    night()
    (good,), take = names(folder), safeguards.snapshot.take

    def take_and_spoil(path):
        taken = take(path)
        path.write_bytes(path.read_bytes()[:-20])
        return taken

    monkeypatch.setattr(safeguards.snapshot, "take", take_and_spoil)
    night(days=1)
    assert (names(folder), bool(Safeguard.objects.get(task="backup").failure)) == ([good], True)
