"""Checks of deploy/ that need no Docker, systemd or Caddy. docs/operate/production.md says what was run."""

import re
from collections import defaultdict

import pytest
import yaml

from tests.commands.running import ROOT

DEPLOY = ROOT / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
OURS = ("web", "worker", "beat", "owner")
# The image sets the first two. The others are for one command, or for one that Compose does not run.
NOT_PASSED_ON = re.compile(
    "PITBOOK_(HOME|BIND|DATABASE_ROLE|SERVING_.*|TLS_CERTIFICATE|TLS_KEY|WITNESS_.*|COPY_.*)"
)


def unit(name):
    """Each key's words, from all the lines that give it."""
    found = defaultdict(list)
    for key, value in re.findall(r"(?m)^(\w+)=(.*)", (DEPLOY / f"pitbook-{name}.service").read_text()):
        found[key] += value.split()
    return found


def test_beat_is_supervised_by_itself():
    assert "beat" in unit("beat")["ExecStart"]
    assert SERVICES["beat"]["command"][1:] == unit("beat")["ExecStart"][1:]
    assert (unit("beat")["Restart"], SERVICES["beat"]["restart"]) == (["always"], "unless-stopped")
    assert unit("worker")["ExecStart"][-1] == SERVICES["worker"]["command"][-1] == "worker"
    assert "pitbook-beat.service" in unit("worker")["Wants"]


@pytest.mark.parametrize("name", ["web", "worker", "beat"])
def test_libpq_is_given_a_home_that_it_can_read(name):
    (state,) = unit(name)["StateDirectory"]
    assert f"HOME=/var/lib/{state}" in unit(name)["Environment"]


@pytest.mark.parametrize("name", ["web", "worker"])
def test_a_unit_can_write_backups_and_copies_wherever_the_house_has_put_them(name):
    """`strict` would leave it only the folders that the unit names, and a manager chooses one later."""
    assert (unit(name)["ProtectSystem"], unit(name)["ReadOnlyPaths"]) == (["full"], ["/opt/pitbook"])


def test_compose_passes_on_every_setting():
    source = " ".join(
        path.read_text() for folder in ("casino", "office") for path in (ROOT / folder).rglob("*.py")
    )
    settings = {name for name in re.findall(r"PITBOOK_[A-Z_]+", source) if not NOT_PASSED_ON.fullmatch(name)}
    assert {"PITBOOK_BACKUP_DIR", "PITBOOK_WORKERS"} <= settings
    for name in OURS:
        assert settings - SERVICES[name]["environment"].keys() == set()
        assert ("OWNER_PASSWORD" in str(SERVICES[name])) == (name == "owner")


@pytest.mark.parametrize("name", ["web", "worker", "owner"])
def test_a_container_reaches_the_backups_the_second_copy_and_the_mail_server(name):
    for variable in ("PITBOOK_BACKUP_DIR", "SECOND_COPY_DIR"):
        at_the_same_path = rf"\$\{{{variable}:-[^}}]+\}}:\$\{{{variable}:-[^}}]+\}}"
        assert any(re.fullmatch(at_the_same_path, volume) for volume in SERVICES[name]["volumes"])
    assert set(SERVICES[name]["networks"]) > {"back"}


def test_the_owner_migrates_with_the_image_that_serves():
    assert {SERVICES[name].get("image") for name in OURS} == {"pitbook"}
    assert SERVICES["owner"]["build"] == SERVICES["web"]["build"]


def test_caddy_has_a_name_for_a_browser_that_sends_none():
    """A browser sends no name for an IP address (RFC 6066, section 3)."""
    text = (DEPLOY / "Caddyfile").read_text()
    assert re.findall(r"default_sni (\S+)", text) == re.findall(r"(?m)^(\S+) \{$", text) != []
