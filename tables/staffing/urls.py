from django.urls import path

from tables.staffing.pages import duty, grades, rota

urlpatterns = [
    path("duty/", duty.on_duty, name="duty"),
    path("duty/hours/", duty.hours_worked, name="hours-worked"),
    path("duty/hours.csv", duty.hours_file, name="hours-worked-csv"),
    path("rota/", rota.month_page, name="rota"),
    path("rota/import/", rota.import_page, name="rota-import"),
    path("rota/month.csv", rota.month_file, name="rota-csv"),
    path("grades/", grades.grades_page, name="grades"),
]
