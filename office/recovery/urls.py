from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from office.recovery import api, submissions, views

urlpatterns = [
    path("setup/recovery-key/", views.recovery_key, name="recovery-key"),
    path("setup/recovery-key/sheet/", views.show_sheet, name="recovery-sheet"),
    path("setup/recovery-key/proof/", views.proof, name="recovery-proof"),
    path("setup/restore/", views.after_restore, name="after-restore"),
    api_routes(
        "recovery",
        path("recovery-key/", api.RecoveryKeyView.as_view()),
        path("restores/", api.RestoreList.as_view()),
        *submission_routes(submissions),
    ),
]
