"""Schemathesis against a served casino.

Left alone it is refused at the door, since it knows no table or PIN. So each case is sent as it was drawn,
and then one of its values is sent again among real ones, which are changed until the casino takes it.
"""

import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import timedelta
from random import Random
from urllib.parse import quote
from uuid import uuid4

import hypothesis
import requests
import schemathesis
from axes.models import AccessAttempt
from django.urls import resolve
from django.utils import timezone
from schemathesis import GenerationMode, checks
from schemathesis.core.failures import FailureGroup

from casino.house.hashing import token_digest
from casino.house.models import Account, ApiToken
from casino.house.roles import EVERYONE, MANAGERS
from casino.refusals import Refused
from casino.web.fields import PiecesField, RowField, SignerField
from office.accounts import credentials
from tests.api.fuzzing.stages import Stage
from tests.api.fuzzing.values import Values

KEY = "Idempotency-Key"
SIGNING = ("signatures", "nobody-available", "attestations", "overrides")
PAPER = {"paper_number", "happened_at"}
SELDOM = {*PAPER, "replaces", "period", "version", "basis", "marking", "rules"}
# A second copy's target is tried when it is saved. Blank, it is refused before anything is reached for.
PLACES = ("folder", "host", "endpoint")
PATIENCE_S = 240


class Fuzzer:
    """Needs the served casino's database too, to read real values and to give itself tokens."""

    def __init__(self, url, *, seed, pin, password):
        self.url, self.luck = url, Random(seed)
        self.values = Values(self.luck, pin=pin, password=password)
        self.credentials = credentials.hashed(password=password, pin=pin)
        self.session = requests.Session()
        self.session.trust_env = False
        self.answers = defaultdict(Counter)
        self.failures = {}
        self._let_everyone_in()
        headers = self._token(self.values.person(EVERYONE))
        self.description = self.session.get(f"{url}/api/v1/schema/", headers=headers).json()
        self.schema = schemathesis.openapi.from_dict(self.description)
        self.operations = {each.ok().label: each.ok() for each in self.schema.get_all_operations()}
        checks.load_all_checks()
        self.checks = [
            checks.not_a_server_error,
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_schema_conformance,
        ]

    def run(self, *, examples, tries, edges=False, only=""):
        """Writes come first, so that reads meet what they left. Set-up is the last, since it shuts things."""
        labels = [label for label in self.operations if re.search(only, label)]
        self.luck.shuffle(labels)
        for label in sorted(labels, key=lambda label: (label.startswith("GET"), "/setup/" in label)):
            route = Route(self, self.operations[label])
            # Drawing a PDF takes as long as a hundred other requests.
            share = 5 if re.search("pdf|blank", label) else 1
            for case in self._draw(route.operation, max(1, examples // share)):
                self.send(case, route.caller())
                route.send_among_real_values(route.one_value_of(case), tries)
            for odd in route.edges() if edges else ():
                route.send_among_real_values(odd, tries // 2)

    def _draw(self, operation, examples):
        cases = []
        modes = [operation.as_strategy(mode) for mode in (GenerationMode.POSITIVE, GenerationMode.NEGATIVE)]

        @hypothesis.seed(self.luck.random())
        @hypothesis.settings(
            max_examples=examples + 1,
            phases=[hypothesis.Phase.generate],
            derandomize=False,
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(hypothesis.strategies.one_of(modes))
        def keep(case):
            cases.append(case)

        keep()
        # The first is always the simplest.
        return cases[-examples:]

    def send(self, case, staff):
        """The answer's status and its JSON."""
        headers = self._token(staff)
        # A made-up header may happen to be HTTP's own, such as Host. Then the API is never reached.
        for name in [name for name in case.headers if name.lower() != KEY.lower()]:
            del case.headers[name]
        if case.method.upper() == "POST" and re.fullmatch("[!-~]{1,100}", str(case.headers.get(KEY, ""))):
            headers[KEY] = uuid4().hex
        if "/second-copy-" in case.operation.label and isinstance(case.body, dict):
            case.body |= {name: "" for name in PLACES if name in case.body}
        response = case.call(self.url, self.session, headers, timeout=PATIENCE_S, allow_redirects=False)
        label, status = case.operation.label, response.status_code
        self.answers[label][status] += 1
        try:
            case.validate_response(response, checks=self.checks)
        except FailureGroup as group:
            for failure in group.exceptions:
                sent = f"{response.request.url[:500]} {str(response.request.body)[:1000]}"
                self.failures.setdefault(
                    (label, failure.title, failure.message[:60]), f"{failure.message[:700]}\n{sent}"
                )
        is_json = response.headers.get("content-type") == ["application/json"]
        answer = json.loads(response.content) if is_json else {}
        if (
            status == 401
            or (status < 300 and re.search("/account/|invitations|setup/staff|pin-", label))
            or (status in (403, 429) and answer.get("code") != "forbidden")
        ):
            self._let_everyone_in()
        return status, answer

    def sign_through(self, record):
        """What a form does, it does at its last signature."""
        operation = self.operations["POST /api/v1/signatures/"]
        for _ in range(6):
            if not (body := self.values.to_sign(record)):
                return
            case = operation.Case(body=body, headers={KEY: "new"}, media_type="application/json")
            self.send(case, self.values.person(MANAGERS))

    def _let_everyone_in(self):
        """Undoes what the requests did to passwords, PINs and tokens. None of these is in the journal."""
        AccessAttempt.objects.all().delete()
        Account.objects.update(
            password=self.credentials.password_hash, pin_hash=self.credentials.pin_hash, pin_misses=0
        )
        self.tokens = {}

    def _token(self, staff):
        if staff.pk not in self.tokens:
            token, now = uuid4().hex, timezone.now()
            ApiToken.objects.filter(account__staff=staff, name="Fuzzing").delete()
            ApiToken.objects.create(
                account=staff.account,
                name="Fuzzing",
                digest=token_digest(token),
                created_at=now,
                expires_at=now + timedelta(days=1),
            )
            self.tokens[staff.pk] = token
        return {"Authorization": f"Bearer {self.tokens[staff.pk]}"}

    @property
    def never_taken(self):
        return sorted(label for label, statuses in self.answers.items() if min(statuses) >= 300)

    def report(self):
        total = sum(self.answers.values(), Counter())
        lines = [
            f"{total.total():,} requests to {len(self.answers)} operations.",
            f"Operations that took none: {len(self.never_taken)}.",
            "By status: " + ", ".join(f"{status}: {count:,}" for status, count in sorted(total.items())),
        ]
        lines += [f"\n{label}: {title}\n{text}" for (label, title, _), text in self.failures.items()]
        return "\n".join(lines)


class Route:
    """One operation, and the real request that has got furthest with it."""

    def __init__(self, fuzzer, operation):
        self.fuzzer, self.operation, self.values, self.luck = fuzzer, operation, fuzzer.values, fuzzer.luck
        self.view = resolve(re.sub(r"\{\w+\}", "1", operation.path)).func.cls
        self.fields = self.view.Input().fields if hasattr(self.view, "Input") else {}
        described = self._resolved(
            fuzzer.description["paths"][operation.path][operation.method.lower()] | {"responses": {}}
        )
        parameters = [each for each in described.get("parameters", []) if each["in"] != "header"]
        self.shapes = {each["name"]: each["schema"] for each in parameters}
        self.required = {each["name"] for each in parameters if each.get("required")}
        self.in_path = {each["name"] for each in parameters if each["in"] == "path"}
        self.media_type = None
        for self.media_type, body in described.get("requestBody", {}).get("content", {}).items():
            self.shapes |= body["schema"].get("properties", {})
            self.required |= set(body["schema"].get("required", ()))
        self.request = None

    def _resolved(self, part):
        if isinstance(part, list):
            return [self._resolved(item) for item in part]
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            return self._resolved(
                self.fuzzer.description["components"]["schemas"][part["$ref"].split("/")[-1]]
            )
        return {name: self._resolved(value) for name, value in part.items()}

    def send_among_real_values(self, odd, tries):
        for turn in range(tries):
            if self.request is None:
                self._begin()
            # The odd value may be what is in the way, though the refusal does not name it.
            if turn > tries / 2 and not self._was_taken():
                odd = {}
            status, answer = self.fuzzer.send(self._case(self.request | odd), self.staff)
            if status < 300 or status >= 500:
                self._follow(answer)
                if self.luck.random() < 0.4:
                    self.request = None
                return
            named = {name.partition(".")[0] for name in answer.get("errors", ())} & self.shapes.keys()
            if named & odd.keys() or (status == 404 and odd.keys() & self.in_path):
                if self._was_taken():
                    return
                odd = {}
            elif named and self.luck.random() < 0.8:
                self._mend(named)
            else:
                self.request = None

    def _was_taken(self):
        return min(self.fuzzer.answers[self.operation.label]) < 300

    def caller(self):
        roles = self.view.roles if self.luck.random() < 0.97 else EVERYONE
        return self.values.person({self.values.pick(sorted(roles))}) or self.values.person(MANAGERS)

    def one_value_of(self, case):
        parts = [case.path_parameters, case.query, case.body]
        drawn = {name: value for part in parts if isinstance(part, dict) for name, value in part.items()}
        name = self.values.pick([name for name in self.shapes if name in drawn], None)
        return {name: drawn[name]} if name else {}

    def edges(self):
        """Each awkward value of each field, but for the fields whose code is the same on every route."""
        for name, shape in self.shapes.items():
            if "enum" in shape or shape.get("type") == "boolean":
                continue
            shared = name in {*PAPER, "cursor", "limit"} or isinstance(self.fields.get(name), RowField)
            for value in self.values.awkward(name, shape):
                if not shared or self.luck.random() < 0.08:
                    paper = {"paper_number": "P-1", "happened_at": timezone.now().isoformat()}
                    yield (paper if name in PAPER else {}) | {name: value}

    def _real(self, name):
        field = self.fields.get(name)
        if self.page.choices.get(name) and self.shapes[name].get("type") != "array":
            return self.values.pick(self.page.choices[name])[0]
        if isinstance(field, PiecesField) and self.page.currency:
            return self.values.pieces(self.page.currency, field.kind)
        if name == "colours" and self.shapes[name].get("type") == "object":
            return {"red": 200}
        if (
            isinstance(field, SignerField)
            and name == "signer"
            and self.staff.holds(field.roles)
            and self.luck.random() < 0.7
        ):
            return self.values.signer(self.staff)
        return self.values.real(name, self.shapes[name], field, self.operation.path)

    def _begin(self):
        self.staff, entry = self.caller(), getattr(self.view, "submission", None)
        route, staged = self.operation.path.split("/")[-2], None
        # Earlier requests may have left the house unable to play it.
        with suppress(Refused):
            staged = Stage(self.values.signer).request_for(route)
        proposed, self.page = self.values.proposed(entry, self.staff, staged or {})
        optional = [
            name
            for name in self.shapes
            if name not in {"cursor", *self.page.omit} and (name not in SELDOM or self.luck.random() < 0.2)
        ]
        extra = self.luck.sample(optional, min(len(optional), self.values.pick([0, 1, 2, 3])))
        wanted = {*self.required, *extra, *self.page.needed} & self.shapes.keys()
        if wanted & PAPER:
            wanted |= PAPER
        if route in SIGNING and (due := self.values.to_sign()):
            proposed = due | {"record": due["records"][0]["id"]}
            if route != "signatures":
                proposed["signer"] = self.values.signer(self.values.person(MANAGERS))
        if route == "sign-offs":
            proposed |= self.values.to_acknowledge()
        request = {name: self._real(name) for name in sorted(wanted)}
        offered = {name: value for name, value in proposed.items() if name in self.shapes}
        self.request = request | json.loads(json.dumps(offered, default=str))

    def _mend(self, named):
        for name in sorted(named):
            if name in self.request and name not in self.required and self.luck.random() < 0.5:
                del self.request[name]
            else:
                self.request[name] = self._real(name)

    def _case(self, request):
        in_path = {name: quote(str(request[name]), safe="") or "-" for name in self.in_path}
        rest = {name: value for name, value in request.items() if name not in self.in_path}
        if self.media_type is None:
            query = {
                name: json.dumps(value) if isinstance(value, bool) else value for name, value in rest.items()
            }
            return self.operation.Case(path_parameters=in_path, query=query)
        return self.operation.Case(body=rest, headers={KEY: "new"}, media_type=self.media_type)

    def _follow(self, answer):
        if self.media_type and self.luck.random() < 0.8:
            for record in answer.get("records", [answer]):
                if isinstance(record, dict) and record.get("status") == "pending" and "form" in record:
                    self.fuzzer.sign_through(record["id"])
