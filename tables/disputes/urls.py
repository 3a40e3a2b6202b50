from django.urls import path

from tables.disputes import views

urlpatterns = [
    path("disputes/", views.disputes, name="disputes"),
    path("disputes/<int:pk>/", views.case_page, name="dispute"),
    path("disputes/<int:pk>/check/", views.check, name="dispute-check"),
    path("disputes/<int:pk>/pdf/", views.case_pdf, name="dispute-pdf"),
]
