from casino.web.api.routes import api_routes, submission_routes
from floats.sheets import submissions

urlpatterns = [api_routes("sheets", *submission_routes(submissions))]
