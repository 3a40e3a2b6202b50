from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.floor import api, submissions

urlpatterns = [
    api_routes(
        "floor",
        path("pits/", api.PitList.as_view()),
        path("tables/", api.TableList.as_view()),
        path("periods/", api.PeriodList.as_view()),
        path("boxes/", api.BoxList.as_view()),
        *submission_routes(submissions),
    )
]
