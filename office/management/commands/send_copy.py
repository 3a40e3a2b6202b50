from typing import Any

from django.core.management.base import BaseCommand, CommandError

from casino.refusals import Refused
from office.safeguards import operations, queries


class Command(BaseCommand):
    help = "Send a second copy now, and wait until it has been read back."

    def handle(self, *args: Any, **options: Any) -> None:
        if (row := queries.second_copy()) is None:
            raise CommandError("Choose where the second copy goes first, in Set-up.", returncode=2)
        try:
            operations.send_copy(row, always=True)
        except Refused as refusal:
            raise CommandError(refusal.message, returncode=2) from refusal
        row.refresh_from_db()
        if row.failure:
            raise CommandError(row.failure, returncode=1)
        self.stdout.write(f"Sent {row.name} to {row}, and read it back.\nAnchor: {row.anchor}")
