from casino.web.api.routes import api_routes, submission_routes
from floats.results import submissions

urlpatterns = [api_routes("hourly", *submission_routes(submissions))]
