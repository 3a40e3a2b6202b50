from django.urls import path

from office.hourly import views

urlpatterns = [
    path("hourly/", views.hourly, name="hourly"),
    path("hourly/tables/<int:pk>/", views.report_sheet, name="table-report"),
    path("hourly/tables/<int:pk>/pdf/", views.report_sheet_pdf, name="table-report-pdf"),
]
