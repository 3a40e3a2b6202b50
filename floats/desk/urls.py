from django.urls import path

from floats.desk import views

urlpatterns = [
    path("desk-chips/", views.desk_chips, name="desk-chips"),
    path("desk-chips/export.csv", views.desk_chips_csv, name="desk-chips-csv"),
]
