from django.apps import AppConfig
from django.db.backends.signals import connection_created


class HouseConfig(AppConfig):
    name = "casino.house"

    def ready(self) -> None:
        from casino.house import lookups

        lookups.register()
        connection_created.connect(lookups.add_sqlite_function)
