import socket
import ssl
import stat
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID
from django.utils import timezone

from casino.refusals import Refused
from casino.tls import authority
from casino.tls.certificates import IssuedCertificate
from office.cli.server import prepare_certificate
from tests.tls.handshakes import server_context, shown_to


def served(home, *given, bound="0.0.0.0", now=None):
    return IssuedCertificate(home, 8000, bound=bound, given=given, now=now or timezone.now())


def is_accepted(host, server, trusting=None):
    try:
        shown_to(host, server.context, trusting=trusting or server.authority)
    except ssl.SSLCertVerificationError:
        return False
    return True


def test_the_authority_is_limited_to_the_houses_names_and_private_addresses(tmp_path):
    made = served(tmp_path, "pit.example.com", "203.0.113.9").authority
    constraints = made.certificate.extensions.get_extension_for_class(x509.NameConstraints)
    assert constraints.critical
    assert {str(tree.value) for tree in constraints.value.permitted_subtrees} == {
        *("pit.example.com", "pit-server", "local", "localhost"),
        *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8", "169.254.0.0/16"),
        *("fc00::/7", "::1/128", "fe80::/10"),
    }
    assert stat.S_IMODE((tmp_path / "tls" / "authority.key").stat().st_mode) == 0o600
    assert b"PRIVATE" not in (tmp_path / "tls" / "authority.crt").read_bytes()


@pytest.mark.parametrize(
    "public", ["example.com", "www.example.com", "rival.casino", "shop.co.uk", "203.0.113.9", "2001:db8::1"]
)
def test_a_stolen_key_cannot_vouch_for_a_public_site(tmp_path, machine, public):
    machine["name"] = "casino"
    stolen = served(tmp_path, "pit.example.com", "co.uk", "203.0.113.9").authority
    forged = server_context(stolen.issue([public], now=timezone.now()), tmp_path)
    with pytest.raises(ssl.SSLCertVerificationError, match="permitted subtree violation"):
        shown_to(public, forged, trusting=stolen)


def test_the_servers_certificate_keeps_apples_and_chromes_rules(tmp_path):
    server = served(tmp_path, "pit.example.com")
    for host in ("pit.example.com", "pit-server", "pit-server.local", "192.168.1.20", "localhost", "::1"):
        assert is_accepted(host, server), host
    shown = shown_to("localhost", server.context)
    usage = shown.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(usage) == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert shown.signature_hash_algorithm.name == "sha256"
    assert shown.not_valid_after_utc - shown.not_valid_before_utc <= timedelta(days=397)


def test_it_is_renewed_long_before_it_ends_under_the_same_authority(tmp_path):
    server = served(tmp_path)
    first, later = shown_to("localhost", server.context), timezone.now() + timedelta(days=60)
    server.check(timezone.now())
    assert shown_to("localhost", server.context) == first
    server.check(later)
    renewed = shown_to("localhost", server.context, trusting=authority.find(tmp_path))
    assert renewed.not_valid_after_utc > first.not_valid_after_utc + timedelta(days=59)


@pytest.mark.parametrize("year", [1970, 2001, 2090])
def test_a_first_start_under_a_wrong_clock_mends_itself_once_the_clock_is_right(tmp_path, year):
    server = served(tmp_path, now=datetime(year, 1, 1, tzinfo=UTC))
    trusted = server.authority
    assert not is_accepted("192.168.1.20", server)
    server.current()
    assert is_accepted("192.168.1.20", server, trusted)


def test_it_follows_the_machines_addresses_and_leaves_public_ones_out(tmp_path, machine):
    server = served(tmp_path, bound="::")
    machine["interfaces"] = {
        "docker0": "10.0.0.1",
        "eth0": "203.0.113.9",
        "wlan0": "10.5.0.7",
        "e": "fd00::7",
    }
    server.current()
    accepted = [is_accepted(host, server) for host in ("10.5.0.7", "fd00::7", "192.168.1.20", "203.0.113.9")]
    assert accepted == [True, True, False, False]
    assert (tmp_path / "served-at").read_text() == server.origin == "https://10.5.0.7:8000"


def test_a_new_name_is_left_out_and_told_of_and_the_authority_stays(tmp_path, machine, settings, capsys):
    trusted = served(tmp_path).authority
    machine |= {"name": "spare", "interfaces": {"eth0": "203.0.113.9"}}
    settings.HOME, settings.SERVING_TLS, settings.ALLOWED_HOSTS = tmp_path, "authority", ["pit.example.com"]
    with socket.socket() as listener:
        listener.bind(("0.0.0.0", 0))
        server = prepare_certificate(listener, host="0.0.0.0")
    assert is_accepted("spare.local", server, trusted)
    assert not is_accepted("pit.example.com", server, trusted)
    name, address = capsys.readouterr().err.splitlines()
    assert all(words in name for words in ("pit.example.com", "https://spare.local:", "--new-authority"))
    assert all(words in address for words in ("203.0.113.9", "public address", "--certificate"))


@pytest.mark.parametrize("at_first", [[], ["pit.example.com", "old.example.com"]])
def test_a_new_authority_is_for_the_names_that_the_server_was_last_given(tmp_path, at_first):
    """It is made at a shell, which has neither the server's --host nor its settings."""
    served(tmp_path, *at_first)
    server = served(tmp_path, "pit.example.com")
    new, _ = authority.find_or_make(tmp_path, ["localhost"], anew=True)
    server.current()
    assert is_accepted("pit.example.com", server, new)
    assert not new.permits("old.example.com")


def test_a_running_server_takes_up_a_new_authority_and_says_so(tmp_path, caplog):
    server = served(tmp_path)
    old, (new, _) = server.authority, authority.find_or_make(tmp_path, [], anew=True)
    server.current()
    assert (is_accepted("localhost", server, old), is_accepted("localhost", server, new)) == (False, True)
    assert new.name in caplog.text


@pytest.mark.parametrize("left", [None, b"", b"-----BEGIN PRIVATE KEY-----\nAAAA"])
def test_a_lost_or_damaged_key_is_never_replaced_in_silence(tmp_path, caplog, left):
    running, key = served(tmp_path), tmp_path / "tls" / "authority.key"
    key.unlink() if left is None else key.write_bytes(left)
    with pytest.raises(Refused, match=r"authority\.key, cannot be read.*--new-authority"):
        served(tmp_path)
    for _ in range(2):
        running.check(timezone.now() + timedelta(days=2))
    assert is_accepted("localhost", running)
    assert caplog.text.count("cannot be read") == 1
    assert (tmp_path / "tls" / "authority.crt").read_bytes() == running.authority.pem
