from decimal import Decimal

import pytest
from django.template import Context, Template
from django.utils.html import strip_tags

from casino.house.models import Denomination
from tests.pages.posting import visit


def written(source, **context):
    return Template("{% load figures %}" + source).render(Context(context))


@pytest.mark.parametrize(
    ("name", "minor", "text"),
    [
        ("money", -431250, "−4,312.50"),
        ("money", 0, "0.00"),
        ("money", None, "pending"),
        ("signed", 28000, "+280.00"),
        ("signed", 0, "0.00"),
        ("signed", None, "pending"),
        ("variance", -500000, "short 5,000.00"),
        ("face", 250, "2.50"),
    ],
)
def test_amounts_read_the_same_everywhere_and_unknown_is_never_zero(house, name, minor, text):
    assert (
        strip_tags(written(f"{{{{ minor|{name}:usd }}}}", minor=minor, usd=house.currencies["USD"])) == text
    )


def test_hold_uses_the_house_s_decimal_mark(house):
    house.change(number_format="1.234,56")
    assert written("{{ hold|percent }}", hold=Decimal("-3.2")) == "−3,2%"


def test_a_chip_is_drawn_in_its_colour_and_marked_briefly(house):
    tzs = house.currencies["TZS"]
    chip = Denomination.objects.get(currency=tzs, value=25_000)
    drawn = written("{% piece chip tzs %}", chip=chip, tzs=tzs)
    assert f'fill="{chip.colour}"' in drawn
    assert strip_tags(drawn).strip() == "25K"


@pytest.mark.parametrize("number", ["101", "301", "401", "501", "701", "801", "901"])
@pytest.mark.slow
def test_every_link_in_the_header_opens_for_whoever_sees_it(house, number):
    screen = visit(number, "/no-such-page/")
    assert screen.status == 404
    for link in screen.links[1:]:
        assert screen.client.get(link, follow=True).status_code == 200, link
