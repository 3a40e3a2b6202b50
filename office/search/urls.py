from django.urls import path

from casino.web.api.routes import api_routes
from office.search import api, views

urlpatterns = [
    path("search/", views.search, name="search"),
    api_routes("search", path("search/", api.SearchView.as_view())),
]
