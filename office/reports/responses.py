"""Files as the pages and the API send them."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from casino.records.pdf import PDF_TYPE


def file(content: bytes, *, name: str, media_type: str) -> HttpResponse:
    """A PDF opens in the browser, ready to print. Anything else is saved."""
    disposition = content_disposition_header(media_type != PDF_TYPE, name)
    return HttpResponse(content, content_type=media_type, headers={"Content-Disposition": disposition})
