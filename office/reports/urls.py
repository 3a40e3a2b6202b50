from django.urls import path, re_path

from casino.web.api.routes import api_routes, import_routes
from office.reports import api, views
from office.reports.imports import ImportResults

urlpatterns = [
    path("days/", views.day_list, name="days"),
    path("days/<slug:day>/", views.day_page, name="day"),
    re_path(r"^days/(?P<day>[-\w]+)/report\.(?P<kind>pdf|xlsx|csv|json)$", views.report_file, name="report"),
    path("records/<int:pk>/pdf/", views.record_pdf, name="record-pdf"),
    path("blank-forms/", views.blank_forms, name="blank-forms"),
    path("blank-forms/<slug:code>/", views.blank_form, name="blank-form"),
    path("overview/imports/", views.result_imports, name="result-imports"),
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
    api_routes("analysis", *import_routes(ImportResults(), api.ResultsPreview)),
]
