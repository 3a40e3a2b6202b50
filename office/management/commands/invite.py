from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import reverse
from django.utils import timezone

from casino.refusals import Refused
from casino.tls import links
from office.accounts import operations, queries
from office.accounts.credentials import Secret


class Command(BaseCommand):
    help = "Print a one-time link by which a person chooses a new PIN and password. It is logged."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", help="their staff number")
        parser.add_argument("--lost-phone", action="store_true", help="also turn off their two-step sign-in")

    def handle(self, *args: Any, number: str, lost_phone: bool, **options: Any) -> None:
        staff, secret = queries.staff_by_number(number), Secret()
        if staff is None:
            raise CommandError(f"There is no staff number {number!r} in this home.", returncode=2)
        try:
            operations.invite_from_the_command_line(
                staff=staff, secret=secret, now=timezone.now(), lost_phone=lost_phone
            )
        except Refused as refusal:
            raise CommandError(refusal.message, returncode=2) from refusal
        link = links.for_the_terminal(reverse("join", args=[secret.text]))
        self.stdout.write(f"For {staff}. It works once, within {operations.LINK_LIFE.days} days. {link}")
        if staff.account.has_two_step:
            self.stderr.write("They will still need a code from their app. To end that, add --lost-phone.")
