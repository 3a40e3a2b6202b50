import re

from django.utils.html import strip_tags

from tests.api.caller import signed_in


def test_each_pouch_is_listed_in_its_one_place(pit):
    pit.start_day()
    pit.issue_pouches("P-118")
    pit.open("BJ1")
    pit.issue_pouches("P-119")
    text = re.sub(r"\s+", " ", strip_tags(signed_in("501").get("/registers/pouches/").text))
    assert re.search(r"P-118 \w+ BJ1 Open 6 P-119 \w+ Main P-119 6", text)
