import re
from html import unescape

from tests.api.caller import signed_in


def text_of(response):
    """A page's own words, without the header."""
    main = response.text.partition("<main")[2] or response.text
    return " ".join(unescape(re.sub("<[^>]*>", " ", main)).split())


def words(number, path):
    response = signed_in(number).get(path)
    assert response.status_code == 200
    return text_of(response)


def links(number, path):
    """The addresses in a page's own part, by what each link says."""
    found = re.findall(
        r'<a [^>]*href="([^"]*)"[^>]*>([^<]*)', signed_in(number).get(path).text.partition("<main")[2]
    )
    return {unescape(label).strip(): unescape(address) for address, label in found}
