from casino.web.api.routes import api_routes, submission_routes
from office.mail import submissions

urlpatterns = [api_routes("mail", *submission_routes(submissions))]
