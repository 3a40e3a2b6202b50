from django.urls import path

from casino.web.api.routes import api_routes, import_routes, submission_routes
from surveillance.wheels import api, submissions, views
from surveillance.wheels.imports import EnterSpins

urlpatterns = [
    path("audit/wheels/", views.wheels, name="wheels"),
    path("audit/wheels/<int:pk>/", views.wheel, name="wheel"),
    api_routes(
        "wheels",
        path("roulette-wheels/", api.WheelList.as_view()),
        path("roulette-wheels/<int:id>/", api.WheelCheck.as_view()),
        *import_routes(EnterSpins()),
        *submission_routes(submissions),
    ),
]
