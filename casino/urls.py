"""Every folder's `urls` gives pages, and its `api` gives routes under /api/v1/."""

from django.urls import include, path

from casino.records import discovery

urlpatterns = [
    *(pattern for module in discovery.load("urls") for pattern in module.urlpatterns),
    path("api/v1/", include([pattern for module in discovery.load("api") for pattern in module.urlpatterns])),
]

handler404 = "casino.house.api_access.not_found"
