from django.urls import path

from casino.web.api.routes import api_routes
from office.luck import api, views

urlpatterns = [
    path("luck/", views.luck_or_leak, name="luck"),
    api_routes("analysis", path("luck/", api.LuckView.as_view())),
]
