from django.apps import AppConfig


class SurveillanceConfig(AppConfig):
    name = "surveillance"

    def ready(self) -> None:
        """Register each procedure's record types and signal receivers."""
        import surveillance.audit.record_types
        import surveillance.cards.record_types
        import surveillance.cases.record_types
        import surveillance.keys.record_types
        import surveillance.log.record_types
        import surveillance.seals.operations
        import surveillance.seals.record_types
        import surveillance.wheels.operations
        import surveillance.wheels.record_types
