from django.urls import path

from casino.web.api.routes import api_routes
from office.safeguards import api

urlpatterns = [api_routes("nightly", path("nightly/", api.NightlyView.as_view()))]
