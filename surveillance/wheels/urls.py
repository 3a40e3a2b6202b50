from django.urls import path

from surveillance.wheels import views

urlpatterns = [
    path("audit/wheels/", views.wheels, name="wheels"),
    path("audit/wheels/<int:pk>/", views.wheel, name="wheel"),
]
