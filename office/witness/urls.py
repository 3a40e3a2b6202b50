from django.urls import path

from casino.web.api.routes import api_routes
from casino.witness import proofs
from office.witness import api

urlpatterns = [api_routes("witness", path(proofs.ROUTE, api.ProofsView.as_view()))]
