from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from surveillance.keys import api, submissions, views

urlpatterns = [
    path("keys/", views.keys, name="keys"),
    api_routes("keys", path("keys/", api.KeyList.as_view()), *submission_routes(submissions)),
]
