"""The real server and its Celery worker."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from casino.house.hashing import token_digest
from surveillance.audit.imports import UPLOAD_BOUNDS
from tests.commands.conftest import demo_user, played, played_once  # noqa: F401
from tests.commands.running import PATIENCE_S, serving, sql, until

pytestmark = pytest.mark.slow

TOKEN = "of-surveillance"


def upload(server, content):
    body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("big.csv", content), "table": "AR1"})
    headers = {"Authorization": f"Bearer {TOKEN}", "Idempotency-Key": "k", "Content-Type": MULTIPART_CONTENT}
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_S)) as connection:
        connection.request("POST", "/api/v1/round-log-uploads/", body, headers)
        return json.load(connection.getresponse())


def test_the_worker_audits_the_largest_log_and_one_that_a_dead_worker_left(played):  # noqa: F811
    sql(
        played,
        "INSERT INTO api_token (account_id, name, digest, created_at, expires_at) "
        f"SELECT account.id, 'Tests', '{token_digest(TOKEN)}', '2020-01-01', '2999-01-01' "
        "FROM account JOIN staff ON staff.id = staff_id WHERE role_codes = 'surveillance'",
    )
    seeded = sql(played, "SELECT id FROM finding WHERE log_id = 1")
    sql(played, "UPDATE round_log SET stage = 'auditing', alive_at = '2020-01-01', counts = NULL")
    row = f"2026-03-14 20:00,17,10,17,350,{'x' * 970}\n".encode()
    content = b"time,bet,stake,result,net,remark\n2026-03-14 20:00,17,10,17,170,\n" + row * 9000
    with serving("serve", played) as server:
        assert "over 9 MB" in upload(server, content.ljust(UPLOAD_BOUNDS.file_bytes + 1, b"x"))["detail"]
        log = upload(server, content.ljust(UPLOAD_BOUNDS.file_bytes, b"\n"))["log"]["id"]
        until(lambda: not sql(played, "SELECT 1 FROM round_log WHERE stage IN ('queued', 'auditing')"))
        found = json.loads(server.get(f"/api/v1/round-logs/{log}/", Authorization=f"Bearer {TOKEN}")[1])
    assert (found["counts"]["correct"], found["counts"]["underpaid"], found["waiting"]) == (9000, 1, 1)
    assert sql(played, "SELECT stage FROM round_log WHERE id = 1") == [("audited",)]
    assert len(seeded) == 6
    assert sql(played, "SELECT id FROM finding WHERE log_id = 1") == seeded
