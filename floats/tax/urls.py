from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from floats.tax import api, submissions, views

urlpatterns = [
    path("tax/", views.tax, name="tax"),
    api_routes("tax", path("taxes/", api.TaxesView.as_view()), *submission_routes(submissions)),
]
