from casino.web.api.routes import api_routes, submission_routes
from floats.count import submissions

urlpatterns = [api_routes("count", *submission_routes(submissions))]
