from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.disputes import api, submissions, views

urlpatterns = [
    path("disputes/", views.disputes, name="disputes"),
    path("disputes/<int:pk>/", views.case_page, name="dispute"),
    path("disputes/<int:pk>/check/", views.check, name="dispute-check"),
    path("disputes/<int:pk>/pdf/", views.case_pdf, name="dispute-pdf"),
    api_routes(
        "disputes",
        path("disputes/", api.DisputeList.as_view()),
        path("disputes/<int:id>/", api.DisputeView.as_view()),
        path("disputes/<int:id>/case.pdf", api.CaseFile.as_view()),
        path("dispute-settings/", api.SettingsView.as_view()),
        *submission_routes(submissions),
    ),
]
