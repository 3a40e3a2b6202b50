from casino.web.api.routes import api_routes, submission_routes
from floats.sheets.submissions import counts, desk

urlpatterns = [api_routes("sheets", *submission_routes(counts, desk))]
