import pytest
from django.utils import timezone

from casino.backup import recovery
from casino.records import journal
from tests.api.caller import Caller
from tests.second_copy import places


@pytest.fixture(autouse=True)
def _backups_apart(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"


@pytest.fixture
def api(house):
    return Caller()


@pytest.fixture
def key(house):
    """The recovery key, kept."""
    offered = recovery.offer(now=timezone.now())
    with journal.writing("keep", by=None, now=timezone.now()):
        recovery.keep(offered)
    return recovery.text_of(offered)


@pytest.fixture
def allow(own_targets):
    """Lets the product reach a port that this test opened, until the test ends."""
    before = set(own_targets)

    def allow(port):
        schemes = ("http://", "https://", "sftp://vault@")
        own_targets.update(f"{scheme}127.0.0.1:{port}/" for scheme in schemes)
        return port

    yield allow
    own_targets.intersection_update(before)


@pytest.fixture
def same_disk(tmp_path):
    return places.Folder(tmp_path / "share")


@pytest.fixture
def folder(same_disk, monkeypatch):
    """A test cannot mount a disk, so this folder is taken for one."""
    monkeypatch.setattr("office.safeguards.operations.shares_disk", lambda *_: False)
    return same_disk


@pytest.fixture
def sftp(tmp_path, allow):
    place = places.Sftp(tmp_path / "server")
    allow(place.port)
    yield place
    place.end()


@pytest.fixture
def s3(allow):
    place = places.S3()
    allow(place.port)
    yield place
    place.end()


@pytest.fixture(params=["folder", "sftp", "s3"])
def place(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["sftp", "s3"])
def server(request):
    return request.getfixturevalue(request.param)
