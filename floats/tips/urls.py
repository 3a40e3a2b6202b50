from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from floats.tips import api, submissions, views

urlpatterns = [
    path("tips/", views.tips, name="tips"),
    path("account/tips/", views.own_tips, name="own-tips"),
    path("account/tips/pdf/", views.own_tips_pdf, name="own-tips-pdf"),
    api_routes(
        "tips",
        path("account/tips/", api.OwnSharesView.as_view()),
        path("tip-points/", api.PointsView.as_view()),
        path("tip-share-outs/<int:id>/payroll.csv", api.PayrollView.as_view(), name="tips-payroll"),
        *submission_routes(submissions),
    ),
]
