"""Which copy `pitbook restore` takes from a target. The drill restores one."""

import resource

import pytest
from django.core.management import call_command

from casino.backup import age, format, snapshot
from casino.records import journal
from casino.refusals import Refused
from office.cli.second_copy import backup_at
from tests.second_copy.test_choosing import choose

pytestmark = pytest.mark.slow


@pytest.fixture
def sent(pit, api, key, monkeypatch):
    """Sends copies, with a change before each, and gives their anchors."""

    def send(place, count):
        choose(api, place)
        anchors = []
        for number in range(count):
            pit.house.add_person(f"99{number}", "dealer")
            call_command("send_copy")
            anchors.append(journal.anchor())
        for name, value in place.variables.items():
            monkeypatch.setenv(name, value)
        return anchors

    return send


def taken(url, key, copy=None, host_key=None):
    with backup_at(url, [key], copy=copy, host_key=host_key) as file:
        return format.check(file, [key]).anchor


def test_it_takes_the_newest_good_copy_and_says_which_and_how_old(sent, place, key, capsys):
    anchors = sent(place, 3)
    first, second, third = place.copies()
    assert taken(place.url, key) == anchors[2]
    assert f"Using {third}, taken 0 h " in capsys.readouterr().err
    assert taken(place.url, key, copy=first) == anchors[0]
    place.plant(third, place.files()[third][:-100])
    assert taken(place.url, key) == anchors[1]
    said = capsys.readouterr().err
    assert ("is cut off" in said, f"Using {second}" in said, "NOT the newest" in said) == (True, True, True)
    with pytest.raises(Refused, match=f"There is no copy other. There are: {third}"):
        taken(place.url, key, copy="other")


def test_another_casinos_copies_and_a_planted_plain_backup_are_passed_over(sent, folder, key, monkeypatch):
    (anchor,) = sent(folder, 1)
    (name,) = folder.copies()
    theirs = folder.path / name.replace(name.split("-")[1], "f" * 12).replace("-000001-", "-000007-")
    with theirs.open("wb") as file, age.encrypted(file, age.recipient_of(age.new_key())) as plain:
        plain.write(b"theirs")
    with monkeypatch.context() as patch:
        patch.setattr(snapshot.recovery, "stored_key", lambda: None)
        snapshot.take(folder.path / name.replace("-000001-", "-000009-"))
    with backup_at(folder.url, [key], copy=None, host_key=None) as file:
        assert (file.name, format.check(file, [key]).anchor) == (name, anchor)


def test_a_copy_that_cannot_be_read_stands_in_the_way_only_if_it_is_the_newest(sent, folder, key):
    anchors = sent(folder, 3)
    first, second, third = folder.copies()

    def spoil(name):
        (folder.path / name).unlink(missing_ok=True)
        (folder.path / name).mkdir()

    spoil(first)
    spoil(third.replace(third.split("-")[1], "f" * 12).replace("-000003-", "-000007-"))
    assert taken(folder.url, key) == anchors[2]
    # It may be whole, so an older one is not taken unasked.
    spoil(third)
    with pytest.raises(Refused, match=f"{third} cannot be fetched.* add --copy {second}"):
        taken(folder.url, key)
    assert taken(folder.url, key, copy=second) == anchors[1]
    with pytest.raises(Refused, match=f"{third} cannot be read"):
        taken(folder.url, key, copy=third)


def test_no_room_for_the_end_of_the_newest_copy_does_not_pass_it_over_as_cut_off(sent, folder, key):
    sent(folder, 2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(folder.files()[folder.copies()[1]]) - 1, limits[1]))
    try:
        with pytest.raises(Refused, match="room for the copy in TMPDIR"):
            taken(folder.url, key)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_secrets_come_from_the_environment_and_never_from_the_url(sent, sftp, key, monkeypatch, tmp_path):
    (anchor,) = sent(sftp, 1)
    with pytest.raises(Refused, match="Leave the password out") as refusal:
        taken(sftp.url.replace("vault@", "vault:sesame@"), key)
    assert "sesame" not in refusal.value.message
    monkeypatch.delenv("PITBOOK_COPY_PASSWORD")
    with pytest.raises(Refused, match="Put the password in PITBOOK_COPY_PASSWORD"):
        taken(sftp.url, key)
    sftp.user_key.write_private_key(tmp_path / "id")
    monkeypatch.setenv("PITBOOK_COPY_PRIVATE_KEY_FILE", str(tmp_path / "id"))
    assert taken(sftp.url, key, host_key=sftp.key.get_fingerprint()) == anchor


def test_a_host_key_other_than_the_one_given_is_sent_no_password(sent, sftp, key):
    sent(sftp, 1)
    sftp.passwords.clear()
    with pytest.raises(Refused, match="no password was sent"):
        taken(sftp.url, key, host_key=f"SHA256:{'A' * 43}")
    assert sftp.passwords == []


def test_a_folder_with_no_copies_says_so(folder):
    with pytest.raises(Refused, match="There is no second copy at"):
        taken(folder.url, age.new_key())
