from casino.web.api.routes import api_routes, submission_routes
from floats.slips import submissions

urlpatterns = [api_routes("slips", *submission_routes(submissions))]
