"""Files as the pages and the API send them."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from casino.records import pdf
from casino.records.pdf import PDF_TYPE, Printout


def file(content: bytes, *, name: str, media_type: str) -> HttpResponse:
    """A PDF opens in the browser, ready to print. Anything else is saved."""
    disposition = content_disposition_header(media_type != PDF_TYPE, name)
    return HttpResponse(content, content_type=media_type, headers={"Content-Disposition": disposition})


def as_pdf(printout: Printout) -> HttpResponse:
    return printout.as_file()


def as_pdf_or_page(printout: Printout) -> HttpResponse:
    return as_pdf(printout) if pdf.available() else HttpResponse(printout.for_browser())
