from django.urls import path

from casino.web.api.routes import api_routes
from office.hourly import api, views

urlpatterns = [
    path("hourly/", views.hourly, name="hourly"),
    path("hourly/tables/<int:pk>/", views.report_sheet, name="table-report"),
    path("hourly/tables/<int:pk>/pdf/", views.report_sheet_pdf, name="table-report-pdf"),
    api_routes(
        "hourly",
        path("hourly/", api.HourlyView.as_view()),
        path("float-estimates/", api.FloatsView.as_view()),
        path("table-report/", api.TableReportView.as_view()),
        path("table-report/pdf/", api.TableReportPdfView.as_view()),
    ),
]
