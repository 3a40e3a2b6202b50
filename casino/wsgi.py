"""The site, for any WSGI server."""

import os

from django.core.wsgi import get_wsgi_application

from casino.proxy import behind_proxy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
application = behind_proxy(get_wsgi_application())
