from django.urls import path

from surveillance.log import views

urlpatterns = [path("surveillance-log/", views.watch_log, name="watch-log")]
