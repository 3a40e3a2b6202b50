import base64
from importlib import import_module

import pytest
from django.apps import apps
from jsonschema import Draft7Validator

from surveillance.audit.models import LogFile, RoundLog
from tests.api.caller import Caller
from tests.api.test_schema import as_json_schema
from tests.audit.desk import Desk
from tests.imports import files
from tests.imports.files import upload, workbook

# The import, its preview, and a sheet with unfamiliar headings whose last row is hidden.
IMPORTS = {
    "round-log-uploads": (
        "round-log-previews",
        {"table": "AR1", "day": "2026-03-14", "columns": ["bet=Feld", "stake=Einsatz", "result=C"]},
        [["Feld", "Einsatz", "Zahl"], ["17", 10, 17], ["5", 10, 17]],
    ),
    "spin-lists": (
        "spin-list-previews",
        {"columns": ["result=Zahl"]},
        [["Zahl", "Ort"], [17, "x"], [5, "y"]],
    ),
    "setup/staff-imports": (
        "setup/staff-import-previews",
        {"columns": ["number=Nr", "roles=Rolle"]},
        [["Nr", "Name", "Rolle"], ["D1", "Ann Lee", "Dealer"], ["D2", "Bo Li", "Dealer"]],
    ),
    "rota-imports": (
        "rota-import-previews",
        {"month": "2027-03", "columns": ["number=Nr"]},
        [["Nr", 1, 2, 3, 4], ["301", *"EELL"], ["302", *"LLEE"]],
    ),
    "result-imports": (
        "result-import-previews",
        {"columns": ["date=Tag", "table=Tisch"]},
        [["Tag", "Tisch", "Drop", "Win"], ["2025-03-04", "AR1", 1000, 300], ["2025-03-05", "AR1", 900, 1]],
    ),
}


def send(api, route, content, key="first", **fields):
    if route.startswith("setup/"):
        return api.send("601", route, {"file": base64.b64encode(content).decode(), **fields}, key)
    sent = {"file": upload(content), **fields}
    return api.client("601").post(f"/api/v1/{route}/", sent, headers={"Idempotency-Key": key})


def test_every_import_and_its_preview_take_the_same_choices_and_give_the_same_account(pit):
    pit.start_day()
    api, wheel = Caller(), files.add_wheel(pit)
    schema = as_json_schema(api.get("901", "schema"))

    def described(route, response, status):
        assert response.status_code == status, response.content
        answers = schema["paths"][f"/api/v1/{route}/"]["post"]["responses"]
        shape = answers[str(status)]["content"]["application/json"]["schema"]
        Draft7Validator({**shape, "components": schema["components"]}).validate(response.json())
        return response.json()

    for route, (previews, fields, rows) in IMPORTS.items():
        content = workbook({"One": rows}, hidden=[3])
        fields = fields | ({"wheel": wheel.pk} if route == "spin-lists" else {})
        asked = described(previews, send(api, previews, content, **fields), 200)
        assert (asked["ready"], list(asked["file"]["questions"])) == (False, ["hidden_rows"]), route
        refused = send(api, route, content, route, **fields)
        assert refused.status_code == 400
        assert refused.json()["errors"]["file"].endswith("Send `hidden_rows`.")

        fields |= {"hidden_rows": "leave_out"}
        shown = described(previews, send(api, previews, content, **fields), 200)
        assert (shown["ready"], shown["file"]["used"], shown["file"]["left_out"][0]["count"]) == (True, 1, 1)
        assert described(route, send(api, route, content, route, **fields), 201)["file"] == shown["file"]
        described(route, send(api, route, content, route, **fields), 201)

    assert schema["paths"]["/api/v1/result-import-previews/"]["post"]["operationId"] == "preview_results"
    assert {"ImportStaffAnswer", "PreviewUploadRequest"} <= schema["components"]["schemas"].keys()


def test_a_log_that_is_here_already_is_a_repeat_however_it_reads_now(pit):
    pit.start_day()
    desk, content = Desk(pit), files.log_with_a_hidden_row()
    log = desk.upload(content, hidden_rows="count").log
    RoundLog.objects.update(choices={"sheet": "Gone"})
    assert (again := desk.upload(content)).repeated
    assert again.log == log


@pytest.mark.both_databases
def test_logs_from_an_earlier_version_are_read_as_they_were(pit):
    """It read whatever was not Unicode as Western European, and counted hidden rows."""
    pit.start_day()
    desk, header = Desk(pit), "table,time,player,bet,stake,result,net\n"
    row = "AR1,2026-03-{} 14:00,{},17,10,17,170\n"
    stored = {
        (header + row.format(11, "Núñez")).encode("cp1252"): "Núñez",
        (header + row.format(12, "Иван")).encode(): "Иван",
        (header + row.format(13, "Zoë")).encode("utf-16"): "Zoë",
        files.log_with_a_hidden_row(): "",
    }
    logs = []
    for number, content in enumerate(stored):
        uploaded = {"uploaded_by": pit.person("501"), "uploaded_at": pit.act().now, "stage": "audited"}
        logs.append(RoundLog.objects.create(name="old", digest=str(number), size=len(content), **uploaded))
        LogFile.objects.create(log=logs[-1], content=content)
    import_module("surveillance.migrations.0006_log_choices").keep_readings(apps, None)
    found = [list(desk.again(log).findings.values_list("player", "verdict")) for log in logs]
    assert found == [[(player, "underpaid")] for player in stored.values()]


@pytest.mark.parametrize(
    ("field", "answer", "row"),
    [
        ("date_order", "day_first", "03/04/2025,AR1,1000,300"),
        ("decimal_mark", "comma", "2025-03-04,AR1,11.000,3"),
    ],
)
def test_what_can_be_read_in_two_ways_names_the_field_that_settles_it(pit, field, answer, row):
    api, content = Caller(), f"Date,Table,Drop,Win\n{row}\n".encode()
    assert send(api, "result-import-previews", content).json()["file"]["needs"] == [field]
    assert send(api, "result-imports", content).json()["errors"]["file"].endswith(f"Send `{field}`.")
    assert send(api, "result-imports", content, **{field: answer}).json()["file"]["needs"] == []


def test_a_logs_preview_names_the_field_that_it_needs(pit):
    api, rows = Caller(), [files.LOG_HEADER, ["AR1", 1, "03/02/2026 14:00", "17", 10, 17, 350]]
    content = workbook({"One": rows, "Two": rows})
    for fields, needs in (
        ({}, "sheet"),
        ({"sheet": "One"}, "date_order"),
        ({"sheet": "One", "columns": ["ignore=table"]}, "table"),
    ):
        assert send(api, "round-log-previews", content, **fields).json()["file"]["needs"] == [needs]


def test_a_double_zero_on_a_wheel_of_37_is_refused_with_what_can_be_done(pit):
    refused = send(Caller(), "spin-lists", b"17 00 5", wheel=files.add_wheel(pit).pk)
    assert refused.json()["errors"]["file"].endswith("add a wheel with 38 pockets.")


@pytest.mark.slow
def test_the_staff_routes_state_the_size_that_they_take(pit):
    api, route = Caller(), "setup/staff-import-previews"
    assert "1.4 MB" in api.get("901", "schema")["paths"][f"/api/v1/{route}/"]["post"]["description"]
    content = b"Number,Name,Roles\nD1,Ann Lee,Dealer\n".ljust(int(1.4 * 2**20), b" ")
    assert send(api, route, content.replace(b" " * 1_000, b" " * 999 + b"\n")).json()["ready"]
