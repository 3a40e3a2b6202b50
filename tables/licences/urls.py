from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.licences import api, submissions, views

urlpatterns = [
    path("licences/", views.licences, name="licences"),
    api_routes("staffing", path("licences/", api.LicenceList.as_view()), *submission_routes(submissions)),
]
