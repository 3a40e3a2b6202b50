from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from surveillance.cases import api, submissions, views

urlpatterns = [
    path("cases/", views.case_list, name="cases"),
    path("cases/<int:pk>/", views.case_page, name="case"),
    path("cases/<int:pk>/pdf/", views.case_pdf, name="case-pdf"),
    path("cases/players/<int:pk>/", views.known_of_player, name="known-of-player"),
    path("cases/staff/<int:pk>/", views.known_of_staff, name="known-of-staff"),
    api_routes(
        "cases",
        path("cases/", api.CaseList.as_view()),
        path("cases/<int:id>/", api.CaseView.as_view()),
        path("cases/<int:id>/pdf/", api.CasePdfView.as_view()),
        path("alarms/", api.AlarmList.as_view()),
        path("known-of/", api.KnownView.as_view()),
        *submission_routes(submissions),
    ),
]
