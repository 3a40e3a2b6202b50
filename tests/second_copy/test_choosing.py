"""Choosing where the second copy goes, on the page and through the API."""

import socket
from ipaddress import ip_address

import asyncssh
import pytest
from django.apps import apps

from casino.backup.copies import folder as folders
from casino.backup.copies import s3 as buckets
from casino.backup.copies import targets, visits
from casino.records import journal, notices
from casino.records.models import JournalEntry, SetupChange
from casino.refusals import Invalid
from office.safeguards import operations
from office.safeguards.models import SecondCopy
from tests.browsing import assert_accessible, sign_in_as
from tests.house import PIN
from tests.pages.posting import OWN_PIN, visit
from tests.second_copy.places import SFTP_PASSWORD, closed_port, silent_port


def refusal(api, place, **changes):
    anchor, stored = journal.anchor(), list(SecondCopy.objects.values())
    answer = api.send("701", place.route, place.fields | changes)
    assert answer.status_code in (400, 409), answer.text
    assert (journal.anchor(), list(SecondCopy.objects.values())) == (anchor, stored)
    assert not any(secret in answer.text for secret in place.secrets)
    return answer.text


def choose(api, place, **changes):
    return api.post("701", place.route, **place.fields | changes)


@pytest.mark.both_databases
def test_a_target_is_tried_logged_and_told_and_its_secrets_show_nowhere(api, place, pit, caplog):
    answer = choose(api, place)
    assert answer["url"] == place.url
    assert [name for name in place.files() if not name.endswith(".txt")] == []
    change = SetupChange.objects.latest("pk")
    assert (change.by_name, place.url in change.text) == (str(pit.person("701")), True)
    alerts = notices.open_notices().filter(kind="second_copy_changed")
    told = [n for n in ("701", "601", "501", "101") if any(each.is_for(pit.person(n)) for each in alerts)]
    assert told == ["601", "501"]
    pages = [
        visit("701", f"/{path}/").html for path in ("setup/second-copy", "do/copy-to-sftp", "do/copy-to-s3")
    ]
    rows = [list(model._base_manager.values_list()) for model in apps.get_models()]
    everything = str([answer, api.get("701", "nightly"), pages, rows, caplog.text])
    assert [secret for secret in place.secrets if secret in everything] == []


def test_the_journal_holds_no_hash_from_which_to_guess_a_secret_and_a_repeat_reaches_for_nothing(api, sftp):
    first, entries = choose(api, sftp, key="once"), JournalEntry.objects.count()
    sftp.passwords.clear()
    assert choose(api, sftp, key="once", password="another") == first
    assert (JournalEntry.objects.count(), sftp.passwords) == (entries, [])


def test_nothing_is_reached_for_without_the_pin_which_is_asked_each_time(house, sftp):
    for _ in range(2):
        sftp.passwords.clear()
        for pin in ("", "0000"):
            assert visit("701", "/do/copy-to-sftp/").send(sftp.fields | {OWN_PIN: pin}).status == 403
        assert sftp.passwords == []
        assert sftp.key.get_fingerprint() in visit("701", "/do/copy-to-sftp/").send(sftp.fields).text


def test_the_target_is_tried_outside_the_write_lock(api, folder, monkeypatch):
    locked, real = [], operations.visit
    monkeypatch.setattr(
        operations, "visit", lambda *a, **k: (locked.append(journal.is_open()), real(*a, **k))[1]
    )
    choose(api, folder)
    assert locked == [False]


def test_a_refusal_keeps_all_that_was_typed_but_the_secrets(house, sftp):
    private = asyncssh.generate_private_key("ssh-ed25519").export_private_key().decode()
    refused = visit("701", "/do/copy-to-sftp/").send(sftp.fields, private_key=private)
    assert "did not accept the user vault with that private key" in refused.text
    kept = [refused[name] for name in ("host", "port", "user", "folder", "password", "private_key")]
    assert kept == ["127.0.0.1", str(sftp.port), "vault", "night copies", "", ""]
    assert "data-remember" not in refused.html


def test_an_sftp_servers_refusals_name_the_cause(api, sftp, allow):
    assert "did not accept the user vault with that password" in refusal(api, sftp, password="wrong")
    assert "Give a password or a private key" in refusal(api, sftp, password="")
    assert "There is no folder" in refusal(api, sftp, folder="/nowhere")
    assert "private key cannot be read" in refusal(api, sftp, private_key="ssh-ed25519 AAAA")
    assert "name or IP address alone" in refusal(api, sftp, host="sftp://127.0.0.1/")
    assert "nothing is listening" in refusal(api, sftp, port=allow(closed_port()))
    sftp.is_full = True
    assert "disk may be full" in refusal(api, sftp)
    assert sftp.files() == {}


@pytest.mark.parametrize("kind", ["ssh-ed25519", "ecdsa-sha2-nistp256", "ssh-rsa"])
def test_a_private_key_signs_in_and_its_passphrase_is_never_sent(api, sftp, kind):
    sftp.stop()
    sftp.user_key = asyncssh.generate_private_key(kind)
    sftp.start()
    locked = sftp.user_key.export_private_key(passphrase="sesame", rounds=1, ignore_few_rounds=True).decode()
    assert "cannot be read" in refusal(api, sftp, private_key=locked, password="")
    choose(api, sftp, private_key=locked.replace("\n", "\r\n"), password="sesame")
    assert sftp.passwords == []


def test_the_users_own_ssh_keys_are_never_offered(api, sftp, tmp_path, monkeypatch):
    (tmp_path / ".ssh").mkdir()
    sftp.user_key.write_private_key(tmp_path / ".ssh" / "id_ed25519")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "did not accept" in refusal(api, sftp, password="wrong")


def test_a_changed_host_key_is_refused_before_any_password_until_the_new_one_is_given(api, sftp):
    pinned = choose(api, sftp)["host_key"]
    assert pinned == sftp.key.get_fingerprint()
    sftp.stop()
    sftp.start(new_key=True)
    sftp.passwords.clear()
    said = refusal(api, sftp)
    assert (pinned in said, sftp.key.get_fingerprint() in said, sftp.passwords) == (True, True, [])
    assert choose(api, sftp, host_key=sftp.key.get_fingerprint())["host_key"] == sftp.key.get_fingerprint()
    assert sftp.passwords == [SFTP_PASSWORD]


def test_an_s3_services_refusals_name_the_cause(api, s3, allow):
    assert "did not accept that secret key" in refusal(api, s3, secret_key="wrong")
    assert "does not know that access key" in refusal(api, s3, access_key="AKIAWRONG")
    assert "no bucket of that name" in refusal(api, s3, bucket="other")
    assert "without the bucket" in refusal(api, s3, endpoint=s3.url)
    assert "does not speak HTTPS" in refusal(api, s3, endpoint=f"127.0.0.1:{s3.port}")
    assert "nothing is listening" in refusal(api, s3, endpoint=f"http://127.0.0.1:{allow(closed_port())}")


def test_s3_takes_no_credentials_from_the_machine_and_follows_no_redirect(api, s3, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", s3.fields["access_key"])
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", s3.fields["secret_key"])
    assert "secret_key" in refusal(api, s3, access_key="", secret_key="")
    with pytest.raises(Invalid, match="Give the access key"):
        visits.visit(targets.from_url(s3.url), lambda store: store.names())
    assert s3.requests == []

    def redirect(environ, start_response):
        start_response("307 Temporary Redirect", [("Location", f"{s3.url}/elsewhere")])
        return [b""]

    s3.app = redirect
    assert "did not answer as an S3 service does" in refusal(api, s3)
    assert len(s3.requests) == 1


@pytest.mark.parametrize(
    ("scheme", "address", "said"),
    [
        ("http", "192.168.1.9", None),
        ("http", "fd12::9", None),
        ("https", "203.0.113.9", None),
        ("http", "203.0.113.9", "only for a private network"),
        ("https", "169.254.7.7", "link-local"),
        ("https", "::ffff:169.254.7.7", "link-local"),
    ],
)
def test_which_addresses_an_endpoint_may_have(monkeypatch, scheme, address, said):
    """The rule alone: nothing is looked up or connected to."""
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (str(ip_address(address)), 0))]
    )
    if said is None:
        assert buckets.require_safe_endpoint(scheme, "store.invalid") is None
    else:
        with pytest.raises(Invalid, match=said):
            buckets.require_safe_endpoint(scheme, "store.invalid")


def test_a_server_that_never_answers_is_given_up(api, server, allow, monkeypatch):
    monkeypatch.setattr(operations, "TRIAL_TIMEOUT_S", 1)
    with silent_port() as port:
        where = {"port": port} if "port" in server.fields else {"endpoint": f"http://127.0.0.1:{port}"}
        allow(port)
        assert "did not answer" in refusal(api, server, **where)


def test_a_folder_must_be_there_mounted_and_outside_the_home(api, folder, settings, tmp_path, monkeypatch):
    assert "whole path" in refusal(api, folder, folder="share")
    assert "There is no folder" in refusal(api, folder, folder=f"{folder.url}/missing")
    settings.HOME = tmp_path / "home"
    (settings.HOME / "copies").mkdir(parents=True)
    (tmp_path / "link").symlink_to(settings.HOME / "copies")
    for inside in (settings.HOME, settings.HOME / "copies", tmp_path / "link"):
        assert "inside Pitbook's home" in refusal(api, folder, folder=str(inside))
    monkeypatch.setattr(folders, "FSTAB", tmp_path / "fstab")
    folders.FSTAB.write_text(f"# Shares\nnas:/copies {folder.path} nfs defaults 0 0\n")
    assert "Nothing is mounted at" in refusal(api, folder)
    assert folder.files() == {}


def test_two_partitions_or_volumes_of_one_disk_are_one_disk(tmp_path):
    for name in ("sda/sda1", "sda/sda2", "sdb/sdb1"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "partition").touch()
    (tmp_path / "dm-0/slaves").mkdir(parents=True)
    (tmp_path / "dm-0/slaves/sda2").symlink_to(tmp_path / "sda/sda2")
    found = [folders.disks_beneath(tmp_path / name) for name in ("sda/sda1", "dm-0", "sdb/sdb1")]
    assert found == [{tmp_path / "sda"}, {tmp_path / "sda"}, {tmp_path / "sdb"}]


@pytest.mark.parametrize(
    ("records", "copies", "is_shared"),
    [
        ("/dev/sdx1 {} btrfs", "/dev/sdx1 {} btrfs", True),
        ("/dev/sdx1 {} btrfs", "/dev/sdy1 {} btrfs", False),
        ("tank/pitbook {} zfs", "tank/copies {} zfs", True),
        ("tank/pitbook {} zfs", "spare/copies {} zfs", False),
        ("tank/pitbook {} zfs", "nas:/copies {} nfs4", False),
        ("tank/pitbook {} zfs", "tmpfs {} tmpfs", True),
        ("tank/pitbook {} zfs", "overlay {} overlay", True),
    ],
)
def test_memory_a_container_and_another_part_of_one_pool_are_no_second_disk(
    tmp_path, monkeypatch, records, copies, is_shared
):
    home, share = tmp_path.resolve() / "home", tmp_path.resolve() / "night copies"
    home.mkdir(), share.mkdir()
    lines = ["/dev/sdz1 / ext4", records.format(home), copies.format(str(share).replace(" ", r"\040"))]
    monkeypatch.setattr(folders, "MOUNTS", tmp_path / "mounts")
    folders.MOUNTS.write_text("".join(f"{line} rw 0 0\n" for line in lines))
    assert folders.shares_disk(share, home / "pitbook.sqlite3") is is_shared


@pytest.mark.parametrize(
    ("made", "url"),
    [
        (targets.sftp(host="NAS.local", user="a@b"), "sftp://a%40b@nas.local/~/"),
        (targets.sftp(host="::1", port=2222, user="a", folder="/é #1"), "sftp://a@[::1]:2222/%C3%A9%20%231"),
        (targets.sftp(host="nas", user="a", folder="~/x"), "sftp://a@nas/~/x"),
        (
            targets.s3(endpoint="s3.example", bucket="abc", region="eu-1"),
            "https://s3.example/abc?region=eu-1",
        ),
        (targets.s3(endpoint="http://nas:9000/", bucket="abc", folder="/a/b/"), "http://nas:9000/abc/a/b"),
    ],
)
def test_the_url_that_is_shown_is_the_one_that_restore_reads(made, url):
    assert (made.url, targets.from_url(url)) == (url, made)


def test_stopping_forgets_the_credentials_tells_the_others_and_leaves_the_home_red(api, sftp):
    choose(api, sftp)
    api.post("701", "setup/second-copy-stops", reason="The server is sold")
    assert (SecondCopy.objects.get().secrets, api.get("701", "nightly")["second_copy"]["state"]) == (
        "",
        "unset",
    )
    assert "The server is sold" in notices.open_notices().last().text
    assert "Backups are on this machine alone" in visit("601", "/overview/").text


def test_the_manager_is_led_from_a_red_home_to_a_saved_target(page, site, pit, key, sftp):
    sign_in_as(page, site, pit.person("701").account)
    page.goto("/")
    page.get_by_role("alert").get_by_role("link", name="Second copy").click()
    page.get_by_role("link", name="An SFTP server").click()
    for name, value in sftp.fields.items():
        page.locator(f"[name={name}]").fill(str(value))
    assert SFTP_PASSWORD.strip() not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    page.locator(f"[name='{OWN_PIN}']").fill(PIN)
    page.get_by_role("button", name="Try it and save").click()
    page.get_by_text(sftp.key.get_fingerprint()).wait_for()
    assert "has not arrived yet" in page.get_by_role("alert").inner_text()
    assert_accessible(page)
