from django.apps import AppConfig


class OfficeConfig(AppConfig):
    name = "office"

    def ready(self) -> None:
        """Register each procedure's record types and signal receivers."""
        import office.analysis.record_types
        import office.cash_rules.record_types
        import office.days.record_types
        import office.reports.record_types
        import office.safeguards.queries
        import office.suspicions.operations.patterns
        import office.suspicions.record_types
