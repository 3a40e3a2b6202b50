from django.urls import path

from office.search import views

urlpatterns = [path("search/", views.search, name="search")]
