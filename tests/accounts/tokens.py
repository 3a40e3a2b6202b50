"""Calling the API as a person."""

from uuid import uuid4

from django.test import Client

from casino.house.models import Account
from casino.records.operations import OperationContext
from office.accounts import operations
from office.accounts.credentials import Owner, Secret


def token_for(staff):
    secret = Secret()
    operations.make_token(OperationContext(staff), owner=Owner(staff), name="Tests", days=1, secret=secret)
    return secret.text


def browser_of(staff):
    client = Client()
    client.force_login(Account.objects.get(staff=staff), backend="casino.web.access.StaffBackend")
    return client


class Api:
    def __init__(self, token):
        self.client = Client(headers={"Authorization": f"Bearer {token}"})

    def get(self, path):
        return self.client.get(f"/api/v1/{path}")

    def post(self, path, key=None, /, **data):
        headers = {"Idempotency-Key": key or str(uuid4())}
        return self.client.post(f"/api/v1/{path}/", data, "application/json", headers=headers)


def api_of(staff):
    return Api(token_for(staff))
