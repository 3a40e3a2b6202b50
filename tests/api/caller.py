"""Calls the API as any member of staff, with a token, and knowing nothing but what the API answers."""

from datetime import timedelta
from uuid import uuid4

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from casino.house.hashing import token_digest
from casino.house.models import Account, ApiToken
from tests.house import PIN


def signer(number):
    return {"staff": number, "pin": PIN}


def shown(*records):
    return [{"id": record["id"], "digest": record["digest"]} for record in records]


def signed_in(number):
    """A browser's session, for pages."""
    client = Client()
    client.force_login(Account.objects.get(username=number), backend="casino.web.access.StaffBackend")
    return client


def queries_for(client, path):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    return len(queries)


class Caller:
    def __init__(self):
        self.clients = {}

    def client(self, number):
        if number not in self.clients:
            token, now = uuid4().hex, timezone.now()
            ApiToken.objects.create(
                account=Account.objects.get(username=number),
                name="Tests",
                digest=token_digest(token),
                created_at=now,
                expires_at=now + timedelta(days=1),
            )
            self.clients[number] = Client(headers={"Authorization": f"Bearer {token}"})
        return self.clients[number]

    def get(self, by, route, expected=200, **filters):
        response = self.client(by).get(f"/api/v1/{route}/", filters)
        assert response.status_code == expected, response.content
        return response.json()

    def rows(self, by, route, **filters):
        return self.get(by, route, **filters)["results"]

    def pages(self, by, route, **filters):
        """The rows of each page, following `next`."""
        found = [self.get(by, route, **filters)]
        while link := found[-1]["next"]:
            found.append(self.client(by).get(link).json())
        return [page["results"] for page in found]

    def send(self, by, route, body, key=None):
        headers = {"Idempotency-Key": uuid4().hex if key is None else key}
        return self.client(by).post(f"/api/v1/{route}/", body, "application/json", headers=headers)

    def post(self, by, route, /, status=201, key=None, **body):
        response = self.send(by, route, body, key)
        assert response.status_code == status, response.content
        return response.json()

    def sign(self, *records, **places):
        """Each person signs through their own token. Returns the first record as it then stands."""
        for place, number in places.items():
            answer = self.post(
                number, "signatures", records=shown(*records), place=place, signer=signer(number)
            )
        return answer["records"][0]
