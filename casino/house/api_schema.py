"""Says in the OpenAPI description what holds for every route."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse

from casino.house.api_access import RefusalSerializer


class SchemaWithRefusals(AutoSchema):
    def _get_response_bodies(self, direction: Any = "response") -> Any:
        refusal = OpenApiResponse(RefusalSerializer, "Refused. Nothing was saved.")
        bodies = super()._get_response_bodies(direction)
        return {**bodies, "default": self._get_response_for_code(refusal, "default", direction=direction)}
