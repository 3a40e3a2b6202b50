from django.urls import path

from tables.ratings import views

urlpatterns = [path("players/find/", views.find, name="player-find")]
