from django.urls import path, re_path

from office.reports import print_views, views

urlpatterns = [
    path("days/", views.days, name="days"),
    path("days/<slug:day>/", views.day, name="day"),
    re_path(r"^days/(?P<day>[-\w]+)/report\.(?P<kind>pdf|xlsx|csv|json)$", views.report, name="report"),
    path("records/<int:pk>/pdf/", print_views.record_pdf, name="record-pdf"),
    path("blank-forms/", print_views.blank_forms, name="blank-forms"),
    path("blank-forms/<slug:code>/", print_views.blank_form, name="blank-form"),
]
