from django.urls import path, re_path

from casino.web.api.routes import api_routes, submission_routes
from office.analysis import api, submissions, views

urlpatterns = [
    path("overview/", views.home, name="overview"),
    path("overview/month/", views.month, name="overview-month"),
    path("overview/results/", views.daily_results, name="daily-results"),
    re_path(r"^overview/(?P<month>[-\w]+)/report\.(?P<kind>pdf|xlsx)$", views.monthly_report, name="monthly"),
    api_routes(
        "analysis",
        path("overview/", api.OverviewView.as_view()),
        path("daily-results/", api.DailyResultsView.as_view()),
        path("months/<slug:month>/report/", api.MonthlyJson.as_view()),
        path("months/<slug:month>/report.pdf", api.MonthlyPdf.as_view()),
        path("months/<slug:month>/report.xlsx", api.MonthlyWorkbook.as_view()),
        *submission_routes(submissions),
    ),
]
