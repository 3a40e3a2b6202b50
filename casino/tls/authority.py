"""The house's certificate authority, which each tablet trusts once. See docs/operate/https.md."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from filelock import FileLock

from casino.home import NAMES_FILE, SECRETS_LOCK, TLS_FOLDER, write_private
from casino.refusals import Refused
from casino.tls import names

# The key's file holds the certificate too, so the two are never out of step. The other is a copy.
KEY_FILE, CERTIFICATE_FILE = "authority.key", "authority.crt"
ALWAYS_PERMITTED = ("local", "localhost")
# Fixed, so that an authority made while the clock was wrong is good once it is right.
AUTHORITY_LIFE = (datetime(2020, 1, 1, tzinfo=UTC), datetime(2099, 12, 31, tzinfo=UTC))
# On each side of now, for a tablet whose clock differs. Chrome's limit is 398 days in all, and Apple's 825.
SERVER_MARGIN = timedelta(days=182)
SERVERS_ONLY = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])


@dataclass(frozen=True)
class Authority:
    key: ec.EllipticCurvePrivateKey
    certificate: x509.Certificate

    @property
    def name(self) -> str:
        return str(self.certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)[0].value)

    @property
    def pem(self) -> bytes:
        return self.certificate.public_bytes(Encoding.PEM)

    @property
    def fingerprint(self) -> list[str]:
        """Its SHA-256, in four rows to compare by eye."""
        digest = self.certificate.fingerprint(hashes.SHA256())
        return [digest[start : start + 8].hex(" ").upper() for start in range(0, len(digest), 8)]

    @property
    def domains(self) -> list[str]:
        return [tree.value for tree in self._subtrees if isinstance(tree, x509.DNSName)]

    @property
    def _subtrees(self) -> list[x509.GeneralName]:
        constraints = self.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
        return constraints.permitted_subtrees or []

    def permits(self, name: str) -> bool:
        if address := names.as_address(name):
            networks = (ip_network(tree.value) for tree in self._subtrees if isinstance(tree, x509.IPAddress))
            return any(address in network for network in networks)
        return names.is_within(name, self.domains)

    def issue(self, hosts: Sequence[str], *, now: datetime) -> bytes:
        """A new key and a server's certificate, as PEM. One host that is not permitted spoils it for all."""
        key = ec.generate_private_key(ec.SECP256R1())
        subjects = [
            x509.IPAddress(address) if (address := names.as_address(host)) else x509.DNSName(host)
            for host in hosts
        ]
        life = (now - SERVER_MARGIN, now + SERVER_MARGIN)
        certificate = (
            _unsigned(_named("Pitbook server"), key, life, is_authority=False)
            .issuer_name(self.certificate.subject)
            .add_extension(x509.SubjectAlternativeName(subjects), critical=False)
            .add_extension(
                x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key()), critical=False
            )
            .sign(self.key, hashes.SHA256())
        )
        return _key_pem(key) + certificate.public_bytes(Encoding.PEM)


def can_be_permitted(name: str) -> bool:
    if address := names.as_address(name):
        return any(address in network for network in names.PRIVATE_NETWORKS)
    return not names.is_public_suffix(name)


def find(home: Path) -> Authority | None:
    """None only where there is no trace of one. A damaged one is never replaced unasked."""
    path = home / TLS_FOLDER / KEY_FILE
    try:
        if not path.exists() and not path.with_name(CERTIFICATE_FILE).exists():
            return None
        text = path.read_bytes()
        key, certificate = load_pem_private_key(text, None), x509.load_pem_x509_certificate(text)
        certificate.extensions.get_extension_for_class(x509.NameConstraints)
        if isinstance(key, ec.EllipticCurvePrivateKey) and key.public_key() == certificate.public_key():
            return Authority(key, certificate)
        cause = "Its key and its certificate are not a pair"
    except OSError as error:
        cause = str(error.strerror)
    except (ValueError, TypeError, UnsupportedAlgorithm, x509.ExtensionNotFound):
        cause = "It is damaged"
    raise Refused(
        f"The house's certificate authority, {path}, cannot be read. {cause}. Put it back, or make another, "
        "which every tablet must then trust: pitbook trust --new-authority"
    )


def find_or_make(home: Path, hosts: Iterable[str], *, anew: bool = False) -> tuple[Authority, bool]:
    """The authority, and whether it was made just now, for these hosts."""
    folder = home / TLS_FOLDER
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / SECRETS_LOCK):
            found = None if anew else find(home)
            authority = found or _make([*hosts, *_noted_names(home)] if anew else hosts)
            if not found:
                write_private(folder / KEY_FILE, _key_pem(authority.key) + authority.pem)
            copy = folder / CERTIFICATE_FILE
            if not copy.exists() or copy.read_bytes() != authority.pem:
                write_private(copy, authority.pem)
    except OSError as error:
        raise Refused(
            f"The house's certificate authority cannot be kept in {folder}: {error.strerror}."
        ) from error
    return authority, not found


def note_names(home: Path, hosts: Iterable[str]) -> None:
    """For a new authority, which is made at a shell that lacks the server's --host and settings."""
    with suppress(OSError):
        write_private(home / NAMES_FILE, "\n".join(hosts).encode())


def _noted_names(home: Path) -> list[str]:
    try:
        return names.whole_names((home / NAMES_FILE).read_text(errors="replace").split())
    except OSError:
        return []


def _make(hosts: Iterable[str]) -> Authority:
    key = ec.generate_private_key(ec.SECP256R1())
    domains = list(ALWAYS_PERMITTED)
    for host in hosts:
        if not names.as_address(host) and not names.is_within(host, domains) and can_be_permitted(host):
            domains.append(host)
    permitted = [*map(x509.DNSName, domains), *map(x509.IPAddress, names.PRIVATE_NETWORKS)]
    # A tablet lists authorities by name, and may hold a practice casino's or an earlier one.
    subject = _named(f"Pitbook authority {secrets.token_hex(3).upper()}")
    certificate = (
        _unsigned(subject, key, AUTHORITY_LIFE, is_authority=True)
        .issuer_name(subject)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return Authority(key, certificate)


def _unsigned(
    subject: x509.Name,
    key: ec.EllipticCurvePrivateKey,
    life: tuple[datetime, datetime],
    *,
    is_authority: bool,
) -> x509.CertificateBuilder:
    usage = x509.KeyUsage(
        digital_signature=not is_authority,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(life[0])
        .not_valid_after(life[1])
        .add_extension(x509.BasicConstraints(is_authority, 0 if is_authority else None), critical=True)
        .add_extension(usage, critical=True)
        # On the authority, this keeps its key from vouching for mail or programs.
        .add_extension(SERVERS_ONLY, critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _named(name: str) -> x509.Name:
    return x509.Name(
        [
            x509.NameAttribute(NameOID.ORGANIZATION_NAME, "Pitbook"),
            x509.NameAttribute(NameOID.COMMON_NAME, name),
        ]
    )


def _key_pem(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
