from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.web.fields import CurrencyField
from casino.web.submissions import PageOptions, Submission
from floats.ledger import operations, queries
from office.books.serializers import AccountCodeSerializer


class AccountCodeSubmission(Submission):
    """Give an account, and all below it that have none, the house's own code. The ledger's files carry it."""

    code, path, title, button = "account-code", "setup/account-codes", "Account code", "Save"
    operation, Output = operations.set_account_code, AccountCodeSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        account = serializers.CharField(
            max_length=80, help_text="A group, such as Income:Win, covers all in it."
        )
        code = serializers.CharField(
            max_length=30, allow_blank=True, help_text="Leave it blank to remove the code."
        )
        currency = CurrencyField(label="Only in", required=False, help_text="Blank for every currency.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(choices={"account": [(name, name) for name in queries.account_names()]})

    def after(self, answer: Any) -> str | None:
        return reverse("trial-balance")
