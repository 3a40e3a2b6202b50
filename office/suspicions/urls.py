from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from office.suspicions import api, submissions, views

urlpatterns = [
    path("suspicious-activity/", views.register, name="suspicions"),
    path("suspicious-activity/<int:pk>/", views.suspicion_page, name="suspicion"),
    api_routes(
        "compliance",
        path("suspicions/", api.SuspicionList.as_view()),
        path("suspicions/<int:id>/", api.SuspicionView.as_view()),
        *submission_routes(submissions),
    ),
]
