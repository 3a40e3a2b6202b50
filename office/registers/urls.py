from django.urls import path, re_path

from casino.web.api.routes import api_routes
from office.registers import api, views

urlpatterns = [
    path("registers/", views.registers, name="registers"),
    re_path(r"^registers/export\.(?P<kind>csv|xlsx|pdf)$", views.export, name="register-export"),
    path("registers/pouches/", views.pouches, name="pouches"),
    path("registers/journal/", views.journal_page, name="journal"),
    path("search/", views.search, name="search"),
    api_routes("search", path("search/", api.SearchView.as_view())),
]
