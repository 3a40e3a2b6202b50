"""Says in the OpenAPI description what holds for every route."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse

from casino.house.api_access import RefusalSerializer


class SchemaWithRefusals(AutoSchema):
    def get_tags(self) -> list[str]:
        """Routes are grouped by procedure: the folder of a write's operation, or of a read's view."""
        entry = getattr(self.view, "entry", None)
        return [(entry.operation.work if entry else type(self.view)).__module__.split(".")[1]]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        refusal = OpenApiResponse(RefusalSerializer, "Refused. Nothing was saved.")
        bodies = super()._get_response_bodies(direction)
        bodies["default"] = self._get_response_for_code(refusal, "default")  # type: ignore[no-untyped-call]
        return bodies
