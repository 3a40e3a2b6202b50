"""The content security policy. Pages have the one in the settings, and paper has its own."""

from typing import Any

from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest, HttpResponseBase

# A printout is one file, so its styles and pictures are inside it. In return it runs no script, loads no
# stylesheet and sends no form.
PRINTOUT = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class PolicyMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> Any:
        # Some browsers hold their own PDF viewer to the file's policy, and then show nothing.
        if response.get("Content-Type") == "application/pdf" and not report_only:
            return PolicyParts(config={"frame-ancestors": ["'none'"]})
        return super().get_policy_parts(request, response, report_only)
