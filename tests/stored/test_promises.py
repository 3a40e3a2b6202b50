"""The API keeps all that any release has offered."""

import gzip
import json
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from tests.stored.pins import described_now
from tests.stored.promises import compact, losses

STORED = sorted(Path(__file__).parent.glob("*.api.json.gz"))


def test_the_api_has_lost_nothing_since_any_release():
    assert STORED
    for stored in STORED:
        lost = losses(json.loads(gzip.decompress(stored.read_bytes())), described_now())
        assert not lost, "\n".join([f"Lost since {stored.name}:", *lost])


def test_a_loss_deep_in_the_real_description_is_found_on_each_route_that_it_touches():
    changed = described_now()
    del changed["components"]["schemas"]["Signature"]["properties"]["at"]
    lost = losses(compact(described_now()), changed)
    assert "POST /api/v1/fills/ 201.places[].signature.at: is gone" in lost
    assert "GET /api/v1/records/{id}/ 200.places[].signature.at: is gone" in lost


def body(name):
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}


TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
RECEIPT = {"type": "object", "properties": {"id": WHOLE}, "required": ["id"]}
RELEASED = json.dumps(
    {
        "paths": {
            "/tips/": {
                "get": {
                    "operationId": "tips",
                    "security": [{"token": []}],
                    "parameters": [{"in": "query", "name": "day", "schema": TEXT}],
                    "responses": {"200": body("Tip"), "404": body("Receipt"), "default": body("Receipt")},
                },
                "post": {"requestBody": body("Asked"), "responses": {"201": body("Either")}},
            }
        },
        "components": {
            "schemas": {
                "Asked": {
                    "type": "object",
                    "required": ["bag"],
                    "properties": {
                        "bag": {**TEXT, "maxLength": 30, "nullable": True},
                        "kind": {**TEXT, "enum": ["cash", "chips"], "default": "cash"},
                        "notes": {"type": "array", "items": {**WHOLE, "minimum": 0}},
                        "chips": {"type": "object", "additionalProperties": WHOLE},
                        "player": {"oneOf": [WHOLE, TEXT]},
                    },
                },
                "Tip": {
                    "type": "object",
                    "required": ["title"],
                    "properties": {
                        "title": {**TEXT, "title": "Its name", "maxLength": 30},
                        "day": {**TEXT, "format": "date", "nullable": True},
                        "receipt": {"allOf": [{"$ref": "#/components/schemas/Receipt"}]},
                    },
                },
                "Receipt": RECEIPT,
                "Either": {"anyOf": [{**RECEIPT, "properties": {"id": WHOLE, "sum": TEXT}}, RECEIPT]},
            }
        },
    }
)
GONE = object()
GET, POST, DAY = "paths /tips/ get", "paths /tips/ post", "paths /tips/ get parameters 0"
ASKED, TIP, EITHER = (f"components schemas {name}" for name in ("Asked", "Tip", "Either"))
SENT, ANSWERED = f"{ASKED} properties", f"{TIP} properties"


def lost_by(place, value):
    changed = json.loads(RELEASED)
    *way, last = [int(step) if len(step) == 1 else step for step in place.split()]
    holder = reduce(getitem, way, changed)
    if value is GONE:
        del holder[last]
    else:
        holder[last] = deepcopy(value)
    return losses(compact(json.loads(RELEASED)), changed)


@pytest.mark.parametrize(
    ("place", "value", "loss"),
    [
        ("paths /tips/", GONE, "GET /tips/: is gone"),
        (POST, GONE, "POST /tips/: is gone"),
        (f"{GET} operationId", "tips_list", "its operationId has changed"),
        (f"{GET} security", [{"cookie": []}], "a way to sign in is gone"),
        (DAY, GONE, "query.day: is gone"),
        (f"{DAY} in", "header", "query.day: is gone"),
        (f"{DAY} required", True, "query.day: is now required"),
        (f"{DAY} schema", WHOLE, "query.day: its type has changed"),
        (f"{DAY} schema format", "date", "query.day: its format has changed"),
        (f"{POST} requestBody required", True, "request: is now required"),
        (f"{POST} requestBody content application/json", GONE, "request: application/json is gone"),
        (f"{POST} responses", {"200": body("Either")}, "201: is gone"),
        (f"{GET} responses default", GONE, "default: is gone"),
        (f"{GET} responses 200 content application/json", GONE, "200: application/json is gone"),
        (f"{SENT} kind", GONE, "request.kind: is gone"),
        (f"{ASKED} required", ["bag", "kind"], "request.kind: is now required"),
        (f"{SENT} kind enum", ["cash"], "request.kind: no longer takes 'chips'"),
        (f"{SENT} kind default", "chips", "request.kind: its default has changed"),
        (f"{SENT} bag enum", ["A"], "request.bag: now takes only listed values"),
        (f"{SENT} bag type", "integer", "request.bag: its type has changed"),
        (f"{SENT} bag nullable", GONE, "request.bag: no longer takes null"),
        (f"{SENT} bag maxLength", 29, "request.bag: its maxLength is tighter"),
        (f"{SENT} bag minLength", 1, "request.bag: its minLength is tighter"),
        (f"{SENT} bag pattern", "^B", "request.bag: its pattern has changed"),
        (f"{SENT} notes maxItems", 5, "request.notes: its maxItems is tighter"),
        (f"{SENT} notes uniqueItems", True, "request.notes: its uniqueItems has changed"),
        (f"{SENT} notes items minimum", 1, "request.notes[]: its minimum is tighter"),
        (f"{SENT} chips additionalProperties maximum", 9, "request.chips[]: its maximum is tighter"),
        (f"{SENT} chips additionalProperties", False, "request.chips: takes no other keys now"),
        (f"{SENT} player", WHOLE, "request.player: its type has changed"),
        (f"{ANSWERED} title", GONE, "200.title: is gone"),
        (f"{ANSWERED} day", GONE, "200.day: is gone"),
        (f"{ANSWERED} title type", "integer", "200.title: its type has changed"),
        (f"{ANSWERED} title type", GONE, "200.title: its type has changed"),
        (f"{ANSWERED} title nullable", True, "200.title: may now be null"),
        (f"{ANSWERED} receipt nullable", True, "200.receipt: may now be null"),
        (f"{ANSWERED} day format", "date-time", "200.day: its format has changed"),
        (f"{TIP} required", [], "200.title: is now optional"),
        ("components schemas Receipt properties id", GONE, "200.receipt.id: is gone"),
        (f"{GET} responses 200", body("Either"), "200.title: is gone"),
        (EITHER, RECEIPT, "201.sum: is gone"),
    ],
)
def test_each_kind_of_loss_is_found(place, value, loss):
    found = lost_by(place, value)
    assert any(line.endswith(loss) for line in found), found


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("paths /tolls/", {"get": {"responses": {}}}),
        (f"{GET} description", "Other words"),
        (f"{GET} responses 404", GONE),
        (f"{SENT} note", TEXT),
        (f"{ASKED} required", []),
        (f"{SENT} kind enum", ["cash", "chips", "plaques"]),
        (f"{SENT} kind enum", GONE),
        (f"{SENT} bag maxLength", 31),
        (f"{SENT} notes items minimum", GONE),
        (f"{SENT} notes items", {"oneOf": [WHOLE, TEXT]}),
        (f"{ANSWERED} sum", TEXT),
        (f"{ANSWERED} title maxLength", 80),
        (f"{ANSWERED} day nullable", GONE),
        (f"{ANSWERED} receipt", RECEIPT),
        (f"{TIP} required", ["title", "day"]),
    ],
)
def test_growth_is_no_loss(place, value):
    assert lost_by(place, value) == []
