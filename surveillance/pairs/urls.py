from django.urls import path

from casino.web.api.routes import api_routes
from surveillance.pairs import api, views

urlpatterns = [
    path("pairs/", views.pairs, name="pairs"),
    api_routes("cases", path("pairs/", api.PairsView.as_view())),
]
