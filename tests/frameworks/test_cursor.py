"""What the context holds where a framework takes a name."""

import pytest

from tests.support.contexts import context_at, text_from
from tests.support.workspaces import CURSOR


def definitions_at(files, path, text):
    fixture = "".join(f"#- {each}\n{content}" for each, content in (files | {path: text.replace("|", CURSOR)}).items())
    return text_from(context_at(fixture, budget=600), "definition")


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("shop/report.py", "from shop.models import Item\n\nItem.objects.filter(maker__|)\n", "city = models"),
        ("shop/report.py", "from shop import models\n\nmodels.Item.objects.order_by('-|')\n", "maker = models"),
        ("shop/templates/shop/items.html", "{% for each in items %}{{ each.| }}\n", "price = models"),
        ("shop/templates/shop/items.html", "{{ | }}\n", "def items(request)"),
        ("web/cart.js", "const answer = await fetch('/shop/items/7/|');\n", "def item(request, pk)"),
    ],
)
def test_the_cursor_gets_what_the_framework_expects(shop, path, text, wanted):
    assert wanted in definitions_at(shop, path, text)


def test_a_call_of_no_framework_gets_no_field(shop):
    assert "city" not in definitions_at(shop, "shop/report.py", "names = {}\nnames.get(maker__|)\n")
