"""Says in the OpenAPI description what holds for every route."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import force_instance
from drf_spectacular.utils import OpenApiResponse
from rest_framework.serializers import ModelSerializer, TimeField

from casino.web.errors import RefusalSerializer


class TimeOfDay(OpenApiSerializerFieldExtension):
    """OpenAPI's `time` has an offset, and a time on the house's clock has none."""

    target_class = TimeField

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        return {"type": "string", "pattern": "^[0-9]{2}:[0-9]{2}(:[0-9]{2})?$", "example": "22:00:00"}


class SchemaWithRefusals(AutoSchema):
    def get_tags(self) -> list[str]:
        return [self.view.tag]  # type: ignore[attr-defined]

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        shape = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if direction == "request":
            return {**shape, "additionalProperties": False}
        # A column with a default is optional to REST framework, but every answer has it.
        if isinstance(serializer := force_instance(serializer), ModelSerializer):
            columns = serializer.fields.keys() - serializer._declared_fields.keys()
            shape["required"] = sorted({*shape.get("required", ()), *columns})
        return shape

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        refusal = OpenApiResponse(RefusalSerializer, "Refused. Nothing was saved.")
        bodies = super()._get_response_bodies(direction)
        bodies["default"] = self._get_response_for_code(refusal, "default")  # type: ignore[no-untyped-call]
        bodies["429"] = {
            **bodies["default"],
            "description": "Too many requests, or too many wrong passwords. Nothing was saved.",
            "headers": {"Retry-After": {"schema": {"type": "integer"}, "description": "Seconds to wait."}},
        }
        return bodies
