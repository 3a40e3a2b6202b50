from typing import Any

from django.core.management.base import BaseCommand, CommandError

from casino.refusals import Refused
from casino.startup import require_migrated
from casino.tls import links
from office.accounts.operations import LINK_LIFE
from office.setup.operations import house


class Command(BaseCommand):
    help = "Print the one-time link by which the first manager sets the casino up. Earlier ones stop working."

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated()
        try:
            link = house.issue_first_start_link()
        except Refused as refusal:
            raise CommandError(refusal.message, returncode=2) from refusal
        self.stdout.write(f"It works once, within {LINK_LIFE.days} days. {links.for_the_terminal(link)}")
