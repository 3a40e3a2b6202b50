from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import reverse
from django.utils import timezone

from casino.refusals import Refused
from office.accounts import operations, queries
from office.accounts.credentials import Secret


class Command(BaseCommand):
    help = "Print a one-time link by which a person chooses a new PIN and password. It is logged."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", help="their staff number")

    def handle(self, *args: Any, number: str, **options: Any) -> None:
        staff, secret = queries.numbered(number), Secret()
        if staff is None:
            raise CommandError(f"There is no staff number {number!r} in this home.", returncode=2)
        try:
            operations.invite_from_the_command_line(staff=staff, secret=secret, now=timezone.now())
        except Refused as refusal:
            raise CommandError(refusal.message, returncode=2) from refusal
        self.stdout.write(
            f"For {staff}. It works once, within {operations.LINK_LIFE.days} days. "
            "Put it after the address that Pitbook is served at:"
        )
        self.stdout.write(reverse("join", args=[secret.text]))
