from django.urls import path, re_path

from casino.web.api.routes import api_routes
from office.reports import api, print_views, views

urlpatterns = [
    path("days/", views.days, name="days"),
    path("days/<slug:day>/", views.day, name="day"),
    re_path(r"^days/(?P<day>[-\w]+)/report\.(?P<kind>pdf|xlsx|csv|json)$", views.report, name="report"),
    path("records/<int:pk>/pdf/", print_views.record_pdf, name="record-pdf"),
    path("blank-forms/", print_views.blank_forms, name="blank-forms"),
    path("blank-forms/<slug:code>/", print_views.blank_form, name="blank-form"),
    api_routes(
        "reports",
        path("days/<slug:day>/report/", api.ReportView.as_view()),
        *(
            path(f"days/<slug:day>/report.{k}", api.report_file_view(k).as_view())
            for k in ("pdf", "xlsx", "csv")
        ),
        path("revisions/", api.RevisionList.as_view()),
        path("records/<int:id>/pdf/", api.RecordPdfView.as_view()),
        path("forms/<slug:code>/blank/", api.BlankFormView.as_view()),
    ),
]
