from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from floats.desk import api, submissions, views

urlpatterns = [
    path("desk-chips/", views.desk_chips, name="desk-chips"),
    path("desk-chips/export.csv", views.desk_chips_csv, name="desk-chips-csv"),
    api_routes("desk", path("desk-chips/", api.DeskChipsView.as_view()), *submission_routes(submissions)),
]
