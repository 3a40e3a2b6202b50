from django.apps import AppConfig


class FloatsConfig(AppConfig):
    name = "floats"

    def ready(self) -> None:
        """Register each procedure's record types and signal receivers."""
        import floats.count.record_types
        import floats.desk.record_types
        import floats.rates.record_types
        import floats.results.operations
        import floats.results.queries.float_levels
        import floats.results.record_types
        import floats.sheets.record_types
        import floats.slips.record_types
        import floats.tax.record_types
        import floats.tills.record_types.counts
        import floats.tills.record_types.players
        import floats.tills.record_types.vouchers
        import floats.tills.transfers.floats
        import floats.tills.transfers.pit
        import floats.tips.record_types
