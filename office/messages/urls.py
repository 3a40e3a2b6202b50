from django.urls import path

from casino.web.api.routes import api_routes
from office.messages import api, views

urlpatterns = [
    path("messages/", views.book, name="messages"),
    api_routes("logbook", path("open-items/", api.OpenItems.as_view())),
]
