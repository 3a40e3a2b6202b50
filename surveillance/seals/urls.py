from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from surveillance.seals import api, submissions

urlpatterns = [
    api_routes("seals", path("wheel-seals/", api.WheelList.as_view()), *submission_routes(submissions))
]
