from django.urls import path

from casino.web.api.routes import api_routes, import_routes, submission_routes
from tables.staffing import api
from tables.staffing.imports import ImportRota
from tables.staffing.pages import duty, grades, rota
from tables.staffing.submissions import duty as duty_submissions
from tables.staffing.submissions import grades as grades_submissions
from tables.staffing.submissions import rota as rota_submissions

urlpatterns = [
    path("duty/", duty.on_duty, name="duty"),
    path("duty/hours/", duty.hours_worked, name="hours-worked"),
    path("duty/hours.csv", duty.hours_file, name="hours-worked-csv"),
    path("rota/", rota.month_page, name="rota"),
    path("rota/import/", rota.import_page, name="rota-import"),
    path("rota/month.csv", rota.month_file, name="rota-csv"),
    path("grades/", grades.grades_page, name="grades"),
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
        *submission_routes(duty_submissions, grades_submissions, rota_submissions),
    ),
]
