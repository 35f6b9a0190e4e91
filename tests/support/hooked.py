"""A small project in which each event of a hook has something to add, and the text that shows that it did."""

from tests.support.repositories import committed

FILES = {
    "README.md": "# Shop\n\nIt prices what people buy.\n",
    "tax.py": '''\
RATES = {"eu": 0.2}


def tax_rate(region):
    """The share of a price that goes to the state."""
    known = dict(RATES)
    return known[region]
''',
    "bill.py": """\
from tax import tax_rate as levy


def gross_total(price, region):
    rounded = round(price, 2)
    return rounded * (1 + levy(region))
""",
    "refund.py": """\
def refund_fee(price):
    return price * 0.03
""",
    "report.py": """\
from bill import gross_total
from refund import refund_fee


def revenue(prices, region):
    fees = sum(refund_fee(price) for price in prices)
    return sum(gross_total(price, region) for price in prices) - fees
""",
}
PROMPT = "We decided to keep marmalade out of the basket. Why is refund_fee so low?"
REPLY = "The fee is three percent, by the quince rule."
OLD, NEW = "def refund_fee(price):", "def return_fee(price):"
# What only the hook could have told the model, at each event.
ADDED = {
    "start": "Built with: python",
    "prompt": "2:     return price * 0.03",
    "search": "Used as levy: bill.py:6",
    "failure": "6:     known = dict(RATES)",
    "edit": "report.py:2",
    "compaction": "Decision: We decided to keep marmalade out of the basket.",
}


def write_project(root):
    for name, text in FILES.items():
        (root / name).write_text(text)
    return committed(root)
