from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class RecordsConfig(AppConfig):
    name = "casino.records"

    def ready(self) -> None:
        from casino.records import (
            guards,
            voids,  # noqa: F401
        )
        from casino.records.sqlite3 import statistics

        pre_migrate.connect(guards.before_migrating, sender=self)
        post_migrate.connect(guards.after_migrating, sender=self)
        post_migrate.connect(guards.grant_to_serving_role, sender=self)
        post_migrate.connect(statistics.install, sender=self)
