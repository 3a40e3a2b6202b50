from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "tables"

    def ready(self) -> None:
        """Register each procedure's record types and signal receivers."""
        import tables.colours.record_types
        import tables.disputes.record_types
        import tables.floor.record_types
        import tables.licences.record_types
        import tables.logbook.record_types
        import tables.payouts.record_types
        import tables.players.record_types
        import tables.welfare.operations
        import tables.welfare.record_types
        import tables.wins.record_types
