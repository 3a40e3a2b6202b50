import json
import re

import pytest
from django.core.management import call_command
from django.db import connection
from jsonschema import Draft7Validator
from openapi_schema_validator import OAS30Validator, oas30_format_checker
from openapi_spec_validator import OpenAPIV30SpecValidator

from casino.web.submissions import SUBMISSIONS
from tests import worked_day
from tests.api.test_reading import READERS
from tests.browsing import sign_in_as
from tests.manual.pages import PAGES

# The description's own URLs, and three folders.
NOT_DESCRIBED = {"schema/", "docs/", "tls/", "deploy/", "scripts/"}


def as_json_schema(part):
    """OpenAPI 3.0 says `nullable` where JSON Schema has a type for null."""
    if isinstance(part, list):
        return [as_json_schema(item) for item in part]
    if not isinstance(part, dict):
        return part
    plain = {key: as_json_schema(value) for key, value in part.items()}
    return {"anyOf": [plain, {"type": "null"}]} if part.get("nullable") else plain


def stated_values(part, name=""):
    """Each default and example, with the schema that it has to fit."""
    if isinstance(part, list):
        for item in part:
            yield from stated_values(item)
    elif isinstance(part, dict):
        # In these two, "default" is the name of a field or of an answer.
        if name not in ("properties", "responses"):
            values = [part[key] for key in ("default", "example") if key in part]
            values += [example["value"] for example in part.get("examples", {}).values()]
            yield from ((value, part.get("schema", part)) for value in values)
        for key, inner in part.items():
            yield from stated_values(inner, key)


def test_the_description_is_valid_openapi_made_with_no_warning(tmp_path):
    file = tmp_path / "schema.json"
    call_command("spectacular", "--fail-on-warn", "--format", "openapi-json", "--file", file)
    description = json.loads(file.read_text())
    assert "/api/v1/fills/" in description["paths"]
    assert [str(error) for error in OpenAPIV30SpecValidator(description).iter_errors()] == []

    stated = list(stated_values(description))
    assert "22:00:00" in [value for value, _ in stated]
    for value, shape in stated:
        whole = {**shape, "components": description["components"]}
        OAS30Validator(whole, format_checker=oas30_format_checker).validate(value)


def test_every_entry_is_a_route_that_asks_for_a_key(api):
    paths = api.get("301", "schema")["paths"]
    for entry in SUBMISSIONS.values():
        (key,) = paths[f"/api/v1/{entry.path}/"]["post"]["parameters"]
        assert (key["name"], key["required"]) == ("Idempotency-Key", True)


def test_every_form_route_is_described_and_the_docs_name_only_routes_that_exist(api):
    paths = {path.removeprefix("/api/v1/"): ways for path, ways in api.get("901", "schema")["paths"].items()}
    described = {path for path, ways in paths.items() if ways.get("post", {}).get("description")}
    assert {f"{each.path}/" for each in SUBMISSIONS.values() if "/" not in each.path} <= described

    manual = " ".join(page.read_text() for page in PAGES if page.name != "architecture.md")
    named = set(re.findall(r"`(?:GET |POST )?(?:/api/v1/)?([a-z][a-z{}/-]*/)[`?]", manual))
    assert {"schema/", "docs/"} <= named
    routes = {re.sub(r"\{\w+\}", "{}", path) for path in paths}
    assert {re.sub(r"\{\w+\}", "{}", route) for route in named - NOT_DESCRIBED} <= routes


@pytest.mark.slow
def test_answers_have_the_shape_that_the_description_gives(api, pit):
    worked_day.play(pit, sign_off=False)
    pit.open("AR1", sign=False)
    schema = as_json_schema(api.get("901", "schema"))

    def check(route, answer):
        shape = schema["paths"][f"/api/v1/{route}/"]["get"]["responses"]["200"]["content"]["application/json"]
        Draft7Validator({**shape["schema"], "components": schema["components"]}).validate(answer)

    for route in READERS:
        check(route, api.get("701", route))
    check("waiting", api.get("101", "waiting"))
    for record in {row["form"]: row["id"] for row in api.rows("701", "records", limit=500)}.values():
        check("records/{id}", api.get("701", f"records/{record}"))


def test_the_description_and_its_page_need_a_sign_in(client, house):
    assert client.get("/api/v1/schema/").status_code == 401
    assert client.get("/api/v1/docs/").url.endswith("?next=/api/v1/docs/")
    assert client.get("/api/v1/docs/", headers={"Authorization": "Bearer unknown"}).status_code == 401


def test_the_docs_page_asks_for_nothing_from_another_host(house, page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    sign_in_as(page, site, house.staff["901"].account)
    page.goto("/api/v1/docs/")
    # Only what is on screen is drawn.
    page.wait_for_selector('[data-tag="accounts"]')
    page.mouse.wheel(0, 10_000)
    page.click('[data-tag="slips"]')
    page.click('[data-path="/api/v1/fills/"]')
    page.get_by_text("Ask the cash desk for chips").wait_for()
    assert [url for url in asked if not url.startswith((site.url, "data:"))] == []


def test_health_is_told_without_a_sign_in_even_before_set_up(client, db):
    assert client.get("/healthz").json() == {"status": "ok"}


@pytest.mark.both_databases
def test_health_fails_when_the_database_cannot_be_read(client, db):
    # Undone with the test's transaction.
    connection.cursor().execute("ALTER TABLE house RENAME TO mislaid")
    assert client.get("/healthz").status_code == 503
