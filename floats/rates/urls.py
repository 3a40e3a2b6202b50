from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from floats.rates import api, submissions

urlpatterns = [api_routes("rates", path("rates/", api.RatesView.as_view()), *submission_routes(submissions))]
