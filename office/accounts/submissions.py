"""Credentials by API. A secret is in the first answer only: a repeat of the same key gives null."""

from copy import copy
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from rest_framework import serializers

from casino.house import hashing
from casino.house.models import Invitation
from casino.house.roles import EVERYONE
from casino.records.operations import OperationContext
from casino.tls import links
from casino.web import passwords
from casino.web.api.house import StaffSerializer
from casino.web.fields import StaffField
from casino.web.submissions import Submission
from office.accounts import credentials, operations
from office.accounts.credentials import Owner, Secret
from office.accounts.serializers import TokenField, TokenSerializer


def _secret(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=hashing.MAX_PASSWORD, trim_whitespace=False, **options)


def _code() -> serializers.CharField:
    return serializers.CharField(
        max_length=20, required=False, help_text="From your app, if you have turned on two-step sign-in."
    )


class AccountSubmission(Submission):
    # Wrong passwords are counted by IP address, so checking one needs the request.
    request: HttpRequest

    def for_request(self, request: HttpRequest) -> Submission:
        bound = copy(self)
        bound.request = request
        return bound

    def owner(self, data: dict[str, Any]) -> Owner:
        return Owner(passwords.confirm(self.request, data.pop("password"), data.pop("code", "")))


class MakeToken(AccountSubmission):
    """Make a token that acts as you. `token` is in the first answer only."""

    schema_name = "make-token"
    path, title, operation = "account/new-tokens", "Make an API token", operations.make_token

    class Input(serializers.Serializer):
        password = _secret()
        code = _code()
        name = serializers.CharField(max_length=60)
        days = serializers.IntegerField(min_value=1, max_value=operations.MAX_TOKEN_DAYS, default=90)

    class Output(serializers.Serializer):
        id = serializers.IntegerField()
        name = serializers.CharField()
        created_at = serializers.DateTimeField()
        expires_at = serializers.DateTimeField()
        token = serializers.CharField(allow_null=True)

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        secret = Secret()
        token = operations.make_token(ctx, owner=self.owner(data), secret=secret, **data)
        return vars(token) | {"token": secret.text if token.digest == secret.digest else None}


class RevokeToken(AccountSubmission):
    """End one of your tokens now. A manager may end anyone's."""

    schema_name = "revoke-token"
    path, title, operation = "account/token-revocations", "Revoke an API token", operations.revoke_token
    Output = TokenSerializer

    class Input(serializers.Serializer):
        token = TokenField(help_text="Its `id`.")


class ChangeCredentials(AccountSubmission):
    """Choose a new password, a new PIN or both."""

    schema_name = "change-credentials"
    path, title = "account/credential-changes", "Change your password or PIN"
    operation, Output = operations.change_credentials, StaffSerializer

    class Input(serializers.Serializer):
        password = _secret()
        code = _code()
        new_password = _secret(required=False)
        new_pin = _secret(required=False)

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        owner = self.owner(data)
        chosen = credentials.chosen(password=data.get("new_password", ""), pin=data.get("new_pin", ""))
        return operations.change_credentials(ctx, owner=owner, credentials=chosen)


class FreeOwnPin(AccountSubmission):
    """Free your own locked PIN with your password."""

    schema_name = "free-own-pin"
    path, title = "account/pin-releases", "Free your PIN"
    operation, Output = operations.free_own_pin, StaffSerializer

    class Input(serializers.Serializer):
        password = _secret()
        code = _code()

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        return operations.free_own_pin(ctx, owner=self.owner(data))


class Invite(AccountSubmission):
    """Make the link at which a person chooses their PIN and password. It is in the first answer only."""

    schema_name = "invite"
    path, title, operation = "setup/invitations", "Issue a one-time link", operations.invite

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)

    class Output(serializers.Serializer):
        staff = serializers.CharField()
        link = serializers.URLField(allow_null=True)

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        secret = Secret()
        staff = operations.invite(ctx, secret=secret, **data)
        link = links.for_another_machine(self.request, reverse("join", args=[secret.text]))
        is_first = Invitation.objects.filter(digest=secret.digest).exists()
        return {"staff": staff.number, "link": link if is_first else None}
