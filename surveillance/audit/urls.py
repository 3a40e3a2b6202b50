from django.urls import path

from casino.web.api.routes import api_routes, import_routes, submission_routes
from surveillance.audit import api, submissions, views
from surveillance.audit.imports import UploadLog

urlpatterns = [
    path("audit/", views.logs, name="audit"),
    path("audit/logs/<int:pk>/", views.log, name="round-log"),
    path("audit/logs/<int:pk>/findings.csv", views.findings_file, name="findings-csv"),
    path("audit/errors/", views.payout_errors, name="payout-errors"),
    api_routes(
        "payout audit",
        *import_routes(UploadLog()),
        path("round-logs/", api.LogList.as_view()),
        path("round-logs/<int:id>/", api.LogView.as_view()),
        path("round-logs/<int:id>/findings.csv", api.FindingsFile.as_view()),
        path("findings/", api.FindingList.as_view()),
        path("payout-errors/", api.ErrorsView.as_view()),
        *submission_routes(submissions),
    ),
]
