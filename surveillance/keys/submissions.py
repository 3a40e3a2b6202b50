from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import WORKERS, Role
from casino.refusals import Refused
from casino.web.fields import ReasonField, StaffField
from casino.web.submissions import PageOptions, Submission
from surveillance.keys import operations, queries
from surveillance.keys.models import Key
from surveillance.keys.serializers import KeyField, KeySerializer

HOLDERS = [(role.value, role.label) for role in Role if role in WORKERS]


def _keys_field() -> serializers.ListField:
    return serializers.ListField(child=KeyField(), min_length=1, max_length=operations.MOST_KEYS)


class KeyFormSubmission(Submission):
    button = "Go on to the signatures"
    on_paper = True
    acts_on = ()

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(needed={"staff"})


class IssueKeysSubmission(KeyFormSubmission):
    """Keys go out to someone who may hold them. They and a keeper of the keys sign."""

    code, path, title = "key-issue", "key-issues", "Keys out"
    operation = operations.issue_keys

    class Input(serializers.Serializer):
        keys = _keys_field()
        staff = StaffField(label="Taken by")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        if not (keys := list(Key.objects.filter(active=True, holder=None))):
            raise Refused("No key is in. A manager adds keys under Registers, Keys.")
        able = StaffField(frozenset(role for key in keys for role in key.roles)).options()
        return PageOptions(choices={"keys": [(key.name, key.name) for key in keys], "staff": able})


class ReturnKeysSubmission(KeyFormSubmission):
    """Keys come back. Whoever brings them and a keeper of the keys sign."""

    code, path, title = "key-return", "key-returns", "Keys back"
    operation = operations.return_keys

    class Input(serializers.Serializer):
        keys = _keys_field()
        staff = StaffField(label="Brought by", required=False, help_text="By default, whoever took them.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        if not (keys := list(queries.keys_out())):
            raise Refused("No key is out.")
        return PageOptions(choices={"keys": [(key.name, f"{key}, with {key.holder}") for key in keys]})


class AddKeySubmission(Submission):
    """Add a key to the register."""

    code, path, title, button = "add-key", "setup/keys", "Add a key", "Save"
    operation, Output = operations.add_key, KeySerializer
    acts_on = ()

    class Input(serializers.Serializer):
        name = serializers.CharField(max_length=40, help_text="As on its tag. It never changes.")
        opens = serializers.ChoiceField(Key.Opens.choices, label="What it is for")
        roles = serializers.MultipleChoiceField(choices=HOLDERS, allow_empty=False, label="Who may hold it")


class ChangeKeySubmission(Submission):
    """Change who may hold a key, or take it out of use. To do that while it is out is an exception."""

    code, path, title, button = "change-key", "setup/key-changes", "Change a key", "Save"
    operation, Output = operations.change_key, KeySerializer
    subject = ("key",)
    edits = Key

    class Input(serializers.Serializer):
        key = KeyField()
        roles = serializers.MultipleChoiceField(choices=HOLDERS, allow_empty=False, label="Who may hold it")
        active = serializers.BooleanField(label="In use")
        reason = ReasonField(required=False, help_text="Needed if it has been lost.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"roles": sorted(given["key"].roles), "active": given["key"].active})
