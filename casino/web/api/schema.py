"""The API's description, and a page that shows it offline."""

from functools import cache
from threading import Lock
from typing import Any

from django.contrib.auth.views import redirect_to_login
from drf_spectacular import renderers
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema, inline_serializer
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework import exceptions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from casino.house.roles import EVERYONE
from casino.web.access import HasRole

_describing = Lock()


def description() -> dict[str, Any]:
    """Made once in each process, since it takes a second. The generator is not safe on two threads."""
    with _describing:
        return _description()


@cache
def _description() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-any-return]


class IndexView(views.APIView):
    """Where the API is described."""

    roles = EVERYONE

    @extend_schema(
        operation_id="index",
        responses=inline_serializer(
            "Index", {"schema": serializers.URLField(), "docs": serializers.URLField()}
        ),
    )
    def get(self, request: Request) -> Response:
        return Response({name: reverse(f"api-{name}", request=request) for name in ("schema", "docs")})


class SchemaView(SpectacularAPIView):
    roles = EVERYONE
    permission_classes = [HasRole]
    renderer_classes = [
        renderers.OpenApiJsonRenderer,
        renderers.OpenApiJsonRenderer2,
        renderers.OpenApiYamlRenderer,
        renderers.OpenApiYamlRenderer2,
    ]

    def _get_schema_response(self, request: Request) -> Response:
        return Response(description())


class DocsView(SpectacularSwaggerView):
    roles = EVERYONE
    permission_classes = [HasRole]
    url_name = "api-schema"

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, exceptions.NotAuthenticated):
            return redirect_to_login(self.request.get_full_path())
        return super().handle_exception(exc)
