from django.urls import path

from surveillance.audit import views

urlpatterns = [
    path("audit/", views.logs, name="audit"),
    path("audit/logs/<int:pk>/", views.log, name="round-log"),
    path("audit/logs/<int:pk>/findings.csv", views.findings_file, name="findings-csv"),
    path("audit/errors/", views.payout_errors, name="payout-errors"),
]
