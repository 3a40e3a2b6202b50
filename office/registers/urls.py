from django.urls import path, re_path

from office.registers import views

urlpatterns = [
    path("registers/", views.registers, name="registers"),
    re_path(r"^registers/export\.(?P<kind>csv|xlsx|pdf)$", views.export, name="register-export"),
    path("registers/pouches/", views.pouches, name="pouches"),
    path("registers/journal/", views.journal_page, name="journal"),
]
