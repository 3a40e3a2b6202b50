"""A filter that a route does not know is refused, never ignored."""

from functools import cache
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import permissions
from rest_framework.request import Request

from casino.refusals import Invalid


class KnownFilters(permissions.BasePermission):
    """A route takes the filters in its description, once each. A misspelt one would widen the answer."""

    def has_permission(self, request: Request, view: Any) -> bool:
        for name, values in request.query_params.lists():
            known = _filters(view.__class__)
            if name not in known:
                advice = f"Use: {', '.join(known)}." if known else "This route takes none."
                raise Invalid(f"There is no filter “{name[:40]}” here. {advice}")
            if len(values) > 1:
                raise Invalid(f"Give “{name}” once.", field=name)
        return True


@cache
def _filters(view: Any) -> list[str]:
    if hasattr(view, "filterset_class"):
        return [*(view.filterset_class.base_filters if view.filterset_class else ()), "limit", "cursor"]
    # This is where `extend_schema` keeps what it was told.
    described = getattr(getattr(view, "get", None), "kwargs", {}).get("schema")
    if described is None:
        return []
    schema = described()
    schema.view, schema.method = view(), "GET"
    schema.view.request, schema.view.kwargs = None, {}
    names = []
    for given in schema.get_override_parameters():
        if not isinstance(given, OpenApiParameter):
            names += given().fields
        elif given.location == OpenApiParameter.QUERY:
            names.append(given.name)
    return names
