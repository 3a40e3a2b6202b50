from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.web.submissions import PageOptions, Submission
from office.mail import operations, queries
from office.mail.models import MailingList


class MailingListSerializer(serializers.Serializer):
    addresses = serializers.CharField(allow_blank=True, help_text="One on each line.")


class MailSubmission(Submission):
    Output = MailingListSerializer
    usual = None

    def after(self, answer: Any) -> str | None:
        return reverse("setup-mail")


class MailAddresses(MailSubmission):
    """Name all who are sent signed reports and urgent alerts. The old addresses are told of the change."""

    code, path, title, button = "mail-addresses", "setup/mail-address-changes", "Mail addresses", "Save"
    operation = operations.set_mail_addresses
    edits = MailingList

    class Input(serializers.Serializer):
        addresses = serializers.CharField(
            max_length=3000,
            allow_blank=True,
            style={"base_template": "textarea.html"},
            help_text=f"One on each line, at most {operations.MAX_ADDRESSES}. With none, nothing is sent.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[("They are sent", "Each signed report’s figures, and word of each urgent alert")],
            initial={"addresses": "\n".join(queries.addresses())},
        )


class TestMail(MailSubmission):
    """Send a test message to each address, and try again whatever has failed. One a minute at most."""

    code, path, title, button = "test-mail", "setup/test-mails", "Send a test message", "Send"
    operation = operations.send_test_mail
    acts_on = ()

    class Input(serializers.Serializer):
        pass

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=[("To", "\n".join(queries.addresses()) or "Nobody yet")])
