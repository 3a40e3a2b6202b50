"""Copies through the night, on a clock that the tests move."""

import os
import threading
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO, StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from casino.backup import age, format, recovery, snapshot
from casino.backup.copies import names, targets, visits
from casino.backup.copies.folder import Folder
from casino.house.models import Account, House
from casino.records import journal
from casino.refusals import Refused
from office.safeguards import operations, queries, tasks
from office.safeguards.models import Safeguard, SecondCopy
from office.tasks import nightly
from tests.commands.running import until
from tests.pages.posting import visit
from tests.second_copy.test_choosing import choose

pytestmark = pytest.mark.slow

START = datetime(2026, 3, 14, 20, tzinfo=UTC)


class Night:
    def __init__(self, pit, api, client):
        self.pit, self.api, self.client, self.now = pit, api, client, START

    def choose(self, place):
        choose(self.api, place)
        # The operation's own clock is the real one.
        SecondCopy.objects.update(set_at=self.now, next_at=self.now)

    def at(self, **since):
        self.now = START + timedelta(**since)
        return self

    def works(self):
        """What the schedule does every few seconds."""
        if row := queries.copy_due(self.now):
            operations.send_copy(row)
        return self.state

    def plays(self):
        self.pit.house.add_person(f"9{journal.head().entry}", "dealer")
        return self

    @property
    def state(self):
        return self.client.get("/healthz").json()["second_copy"]["state"]

    @property
    def home(self):
        return visit("701", "/overview/").text


@pytest.fixture
def night(pit, api, client, monkeypatch):
    night = Night(pit, api, client)
    monkeypatch.setattr(timezone, "now", lambda: night.now)
    return night


@pytest.mark.both_databases
def test_the_home_is_red_until_an_encrypted_copy_has_arrived(night, place, request, tmp_path):
    assert (night.works(), "Backups are on this machine alone" in night.home) == ("unset", True)
    night.choose(place)
    assert (night.works(), place.copies()) == ("no_key", [])
    assert "The recovery key has not been kept" in night.home
    with pytest.raises(CommandError, match="Only encrypted backups"):
        call_command("send_copy")
    key = request.getfixturevalue("key")
    assert (night.state, "has not arrived yet" in night.home) == ("pending", True)
    assert night.works() == "ok"
    assert "The second copy holds everything up to 14 Mar 2026" in night.home
    assert "Second copy" not in night.home
    (name,) = place.copies()
    (tmp_path / name).write_bytes(content := place.files()[name])
    assert content.startswith(b"age-encryption.org/v1\n")
    assert format.check(tmp_path / name, [key]).anchor == journal.anchor()
    said = night.api.get("501", "nightly")["second_copy"]
    assert (said["url"], said["name"], said["anchor"]) == (place.url, name, journal.anchor())
    assert night.client.get("/healthz").json()["second_copy"].keys() == {"state", "succeeded_at"}
    assert [path for path in (tmp_path / "backups").rglob("*") if path.stat().st_size] == []


def test_whatever_changes_is_there_in_half_an_hour_and_a_quiet_casino_sends_nothing(night, key, folder):
    night.choose(folder)
    night.works()
    night.plays().at(minutes=29).works()
    assert len(folder.copies()) == 1
    night.at(minutes=30).works()
    assert len(folder.copies()) == 2
    nightly()
    night.at(minutes=60).works()
    sent = folder.copies()
    assert [night.at(hours=hours).works() for hours in (2, 3, 4)] == ["ok"] * 3
    assert folder.copies() == sent
    # This leaves no journal entry.
    Account.objects.filter(username="301").update(password="another")
    night.at(hours=5).works()
    assert len(folder.copies()) == len(sent) + 1


def test_where_a_copy_takes_long_the_next_is_begun_soon_enough_to_arrive_within_the_hour(
    night, key, folder, monkeypatch
):
    def slowly(path, take=snapshot.take):
        night.now += timedelta(minutes=20)
        return take(path)

    monkeypatch.setattr(snapshot, "take", slowly)
    night.choose(folder)
    night.works()
    while not queries.copy_due(night.now):
        night.now += timedelta(minutes=1)
    night.plays().works()
    assert (len(folder.copies()), night.now < START + timedelta(minutes=55)) == (2, True)


def test_a_file_of_several_parts_arrives_whole(place):
    content = os.urandom(6 * 2**20)
    secrets = {name: text for name, text in place.fields.items() if name.endswith(("password", "_key"))}
    target = targets.Target(place.url, secrets=secrets)
    target = replace(target, host_key=visits.host_key_of(target))
    visits.visit(target, lambda store: store.put("pitbook-large", BytesIO(content)))
    assert place.files() == {"pitbook-large": content}


def test_a_copy_that_has_gone_from_the_target_is_sent_again(night, key, place):
    night.choose(place)
    night.works()
    place.lose(*place.copies())
    night.at(minutes=30).works()
    assert len(place.copies()) == 1


def test_a_quiet_casino_does_not_trust_its_only_copy_for_more_than_a_day(night, key, folder):
    night.choose(folder)
    night.works()
    folder.plant(*folder.copies(), b"The disk has lost it")
    assert night.at(hours=25).works() == "ok"
    assert format.check(folder.path / folder.copies()[-1], [key]).anchor == journal.anchor()


def test_a_new_recovery_key_has_a_copy_at_once(night, key, folder, tmp_path):
    night.choose(folder)
    night.works()
    new = recovery.offer(now=night.now)
    with journal.writing("keep", by=None, now=night.now):
        recovery.keep(new)
    night.at(seconds=10).works()
    assert age.opens(folder.path / folder.copies()[-1], [recovery.text_of(new)])


def test_a_worker_that_has_stopped_shows_within_the_hour_even_after_a_wrong_clock(night, key, folder):
    night.choose(folder)
    night.works()
    assert [night.at(minutes=minutes).state for minutes in (59, 61)] == ["ok", "late"]
    assert "The second copy is late" in night.home
    night.at(days=300).works()
    assert night.at(hours=2).state == "late"
    assert night.plays().works() == "ok"


def test_an_unreachable_target_shows_loses_nothing_and_is_tried_again_in_two_minutes(
    night, key, server, settings
):
    night.choose(server)
    night.works()
    before = server.files()
    server.stop()
    assert night.plays().at(minutes=30).works() == "failed"
    assert "The second copy is failing" in night.home
    assert "nothing is listening" in night.home
    nightly()
    assert (len(list(settings.BACKUP_DIR.glob("nightly-*"))), server.files()) == (1, before)
    server.start()
    assert [night.at(minutes=minutes).works() for minutes in (31, 32)] == ["failed", "ok"]
    assert len(server.copies()) == 2


def test_a_host_key_that_changes_in_the_night_is_sent_no_password(night, key, sftp):
    night.choose(sftp)
    sftp.stop()
    sftp.start(new_key=True)
    sftp.passwords.clear()
    assert (night.works(), sftp.passwords, sftp.files()) == ("failed", [], {})
    assert "Another machine may be posing as it" in night.home


def test_a_server_that_fills_up_is_left_no_part_of_a_copy(night, key, sftp):
    night.choose(sftp)
    sftp.is_full = True
    assert (night.works(), sftp.files()) == ("failed", {})


def test_a_copy_that_reads_back_changed_does_not_count_and_is_removed(night, key, s3):
    def flipping(environ, start_response):
        body = b"".join(s3.real(environ, start_response))
        return [body[:-1] + bytes([body[-1] ^ 1]) if body.startswith(b"age-") else body]

    night.choose(s3)
    s3.app = flipping
    assert (night.works(), s3.files()) == ("failed", {})
    assert "is not what was sent" in night.home


def test_a_mount_point_with_nothing_mounted_is_not_filled(night, key, folder, tmp_path):
    night.choose(folder)
    folder.path.rename(tmp_path / "unplugged")
    folder.path.mkdir()
    assert (night.works(), folder.files()) == ("failed", {})
    assert "seems not to be mounted" in night.home
    (tmp_path / "unplugged").rename(folder.path)
    assert night.at(minutes=2).works() == "ok"


def test_a_folder_on_the_databases_own_disk_is_copied_to_and_called_no_second_copy(night, key, same_disk):
    night.choose(same_disk)
    assert "is on the same disk as the records" in visit("701", "/setup/second-copy/").text
    assert (night.works(), len(same_disk.copies())) == ("same_disk", 1)
    assert "is on the same disk as the records" in night.home
    assert "A second copy of the backups: done" not in visit("701", "/setup/").text


def test_a_practice_casino_is_not_red_and_copies_only_once_it_has_a_target(night, key, folder):
    with journal.writing("practise", by=None, now=night.now):
        journal.put(House.get(), practice=True)
    assert (night.works(), "Second copy" in night.home) == ("off", False)
    night.choose(folder)
    assert (night.works(), len(folder.copies())) == ("ok", 1)


def test_credentials_under_another_pepper_are_asked_for_again(night, key, sftp, settings):
    night.choose(sftp)
    settings.PIN_PEPPER = "another"
    assert night.works() == "failed"
    assert "Give them again" in SecondCopy.objects.get().failure


@pytest.mark.both_databases
def test_a_share_that_hangs_holds_up_no_other_task_and_shows(
    transactional_db, night, key, folder, monkeypatch
):
    def hang(*_):
        calls.append(1)
        freed.wait()

    night.choose(folder)
    calls, freed = [], threading.Event()
    monkeypatch.setattr(Folder, "names", hang)
    monkeypatch.setitem(visits.visit.__kwdefaults__, "patience_s", 1)
    try:
        for minutes in (0, 5):
            night.at(minutes=minutes)
            assert tasks.second_copy.has_work()
            tasks.second_copy()
            until(lambda: not any(thread.name == tasks.SENDER for thread in threading.enumerate()))
            assert "did not answer in time" in SecondCopy.objects.get(finished_at=night.now).failure
        nightly()
        assert (calls, Safeguard.objects.get(task="backup").succeeded_at) == ([1], night.now)
    finally:
        freed.set()


def test_two_workers_do_not_both_send(night, key, folder):
    night.choose(folder)
    first, second = queries.copy_due(night.now), queries.copy_due(night.now)
    operations.send_copy(first)
    with pytest.raises(Refused, match="just been begun"):
        operations.send_copy(second)
    assert len(folder.copies()) == 1


def test_no_other_worker_begins_a_copy_while_a_slow_one_is_getting_further(
    transactional_db, night, key, folder, monkeypatch
):
    def slowly(store, *arguments, write=Folder.write):
        with closing(connection):
            for _ in range(4):
                claimed = SecondCopy.objects.get().next_at
                night.now += timedelta(minutes=2)
                due.append(queries.copy_due(night.now))
                while not due[-1] and SecondCopy.objects.get().next_at == claimed:
                    store.moved.set()
                    time.sleep(0.05)
        write(store, *arguments)

    night.choose(folder)
    due = []
    monkeypatch.setattr(Folder, "write", slowly)
    monkeypatch.setitem(visits.visit.__kwdefaults__, "patience_s", 1)
    assert (night.works(), due) == ("ok", [None] * 4)


def test_the_command_sends_a_copy_now_and_says_how_it_went(night, key, folder):
    night.choose(folder)
    night.works()
    call_command("send_copy", stdout=(said := StringIO()))
    assert f"Sent {folder.copies()[1]} to {folder.url}" in said.getvalue()
    folder.path.rename(folder.path.with_name("gone"))
    with pytest.raises(CommandError, match="There is no folder") as failure:
        call_command("send_copy")
    assert failure.value.returncode == 1


def test_old_copies_go_and_nothing_that_is_not_this_journals_own(night, key, place):
    night.choose(place)
    night.works()
    (first,) = place.copies()
    casino = first.split("-")[1]
    others = [
        "accounts.xlsx",
        f"{first}.bak",
        first.replace(casino, "0" * 12),
        f"{first.replace(casino, '0' * 12)}.part",
        # Taken before a restore from an earlier backup: this journal has other entries, or none, there.
        f"pitbook-{casino}-000002-20260314T190000Z-5-deadbeef.pitbook",
        f"pitbook-{casino}-000003-20260314T193000Z-9000-deadbeef.pitbook",
    ]
    for name in (*others, f"{first}.part"):
        place.plant(name, b"left here")
    for number in range(4, 16):
        place.plant(first.replace("-000001-", f"-{number:06}-"), b"an earlier one")
    night.plays().at(minutes=30).works()
    left = {name for name in place.files() if not name.endswith(".txt")}
    assert left >= set(others)
    assert sorted(int(name.split("-")[2]) for name in left - set(others)) == list(range(5, 17))


def kept(*days, unverified_from=10**6):
    """The numbers of the copies that stay, when one arrives on each of these days in turn."""
    there = []
    for day in days:
        about = {"casino": "a" * 12, "anchor": f"1:{'b' * 64}", "at": START + timedelta(days=day)}
        there.insert(0, names.next_copy(there, **about, is_unverified=day >= unverified_from))
        gone = names.surplus(there, lambda _: True)
        there = [copy for copy in there if copy not in gone]
    return sorted(copy.number for copy in there)


def test_the_newest_twelve_stay_and_the_last_of_each_of_thirty_days():
    twenty_a_day = [day for day in range(40) for _ in range(20)]
    assert kept(*twenty_a_day) == [*range(220, 781, 20), *range(789, 801)]


@pytest.mark.parametrize("wrong", [3000, -3000])
def test_a_wrong_clock_costs_no_more_copies_than_one_more_day(wrong):
    assert kept(*range(30), *[wrong] * 20, 30) == [*range(3, 31), *range(40, 52)]


def test_copies_of_records_that_fail_verification_never_push_out_the_sound_ones(night, key, folder):
    assert kept(*range(70), unverified_from=5) == [*range(1, 6), *range(41, 71)]
    Safeguard.objects.create(task="verification", not_before=START, failure="Fill 1: altered")
    night.choose(folder)
    night.works()
    assert folder.copies()[0].endswith("-unverified.pitbook")
