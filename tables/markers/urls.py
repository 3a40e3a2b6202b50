from django.urls import path

from tables.markers import views

urlpatterns = [
    path("colours/", views.colours_owed, name="colours-owed"),
    path("colours/<int:pk>/", views.chip_display, name="colours"),
]
