from django.urls import path

from tables.logbook import views

urlpatterns = [path("incidents/", views.incidents, name="incidents")]
