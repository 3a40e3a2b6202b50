"""The commands against a database that DATABASE_URL names."""

import os
import secrets

import pytest
from django.db import connection

from tests.commands.running import pitbook, refusal, serving

pytestmark = [pytest.mark.both_databases, pytest.mark.slow]


@pytest.fixture
def empty_database(transactional_db, tmp_path):
    if connection.vendor == "sqlite":
        yield f"sqlite:///{tmp_path}/elsewhere.sqlite3"
        return
    name = f"pitbook_{secrets.token_hex(4)}"
    connection.cursor().execute(f"CREATE DATABASE {name}")
    yield f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{name}"
    connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_only_sqlite_is_migrated_unasked(empty_database, tmp_path):
    home, variables = tmp_path / "home", {"DATABASE_URL": empty_database}
    assert "pitbook manage migrate" in refusal("verify", "--home", home, **variables)
    if connection.vendor == "postgresql":
        message = refusal("serve", "--port", 0, "--home", home, **variables)
        assert "owner, run: pitbook manage migrate" in message
        assert pitbook("manage", "migrate", "--home", home, **variables).returncode == 0
    with serving("serve", home, **variables) as server:
        assert server.get("/healthz")[0] == 200
        assert "No casino is set up yet" in server.printed
    assert not (home / "pitbook.sqlite3").exists()
