from django.urls import path

from casino.web.api.routes import api_routes, import_routes, submission_routes
from tables.staffing import api, submissions, views
from tables.staffing.imports import ImportRota

urlpatterns = [
    path("duty/", views.duty_page, name="duty"),
    path("duty/hours/", views.hours_page, name="hours-worked"),
    path("duty/hours.csv", views.hours_csv, name="hours-worked-csv"),
    path("rota/", views.rota_page, name="rota"),
    path("rota/import/", views.rota_import_page, name="rota-import"),
    path("rota/month.csv", views.rota_csv, name="rota-csv"),
    path("grades/", views.grades_page, name="grades"),
    api_routes(
        "staffing",
        path("grades/", api.GradesView.as_view()),
        path("connections/", api.ConnectionList.as_view()),
        path("rota/", api.RotaView.as_view()),
        *import_routes(ImportRota()),
        path("duty/", api.DutyView.as_view()),
        path("duty-notes/", api.DutyNoteList.as_view()),
        path("hours-worked/", api.HoursView.as_view()),
        path("hours-worked.csv", api.HoursFile.as_view()),
        *submission_routes(submissions),
    ),
]
