from django.urls import path, re_path

from office.analysis import views
from office.analysis.luck.views import luck_or_leak

urlpatterns = [
    path("overview/", views.home, name="overview"),
    path("overview/results/", views.daily_results, name="daily-results"),
    path("overview/imports/", views.imports, name="result-imports"),
    path("luck/", luck_or_leak, name="luck"),
    re_path(r"^overview/(?P<month>[-\w]+)/report\.(?P<kind>pdf|xlsx)$", views.monthly_report, name="monthly"),
]
