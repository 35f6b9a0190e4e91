"""Code that is being written: nothing stands below the cursor, and what it will use is not imported yet."""

import pytest

from tests.support.contexts import context_at, text_from

MAIL = """
#- shop/__init__.py
from shop.mail import send_receipt
#- shop/mail.py
def send_receipt(order, address):
    pass

def purge_outbox():
    pass
#- shop/web.py
from shop import send_receipt

def checkout(order):
    order.charge_card()
    send_receipt(order, order.customer.email)
"""


def notes_in(packed):
    return [
        line for item in packed.items if item.document is None for line in item.text.split("\n") if "import" in line
    ]


def test_what_similar_code_calls_comes_with_its_declaration_a_call_and_the_projects_own_import_line():
    packed = context_at(MAIL + "#- shop/phone.py\ndef take_order(order):\n    order.charge_card()\n    ‸\n")
    assert "def send_receipt(order, address):" in text_from(packed, "definition", "shop/mail.py")
    assert "send_receipt(order, order.customer.email)" in packed.text
    assert "from shop import send_receipt  # not imported yet" in notes_in(packed)
    assert "purge_outbox" not in packed.text


@pytest.mark.parametrize(
    "code",
    [
        "def nightly():\n    # Purge the outbox\n    ‸",
        'def nightly():\n    """Purges the outbox."""\n    ‸',
        "def purge():\n    ‸",
    ],
)
def test_a_comment_a_doc_or_the_functions_name_says_what_is_meant(code):
    packed = context_at(f"{MAIL}#- shop/jobs.py\n{code}\n")
    assert "def purge_outbox():" in text_from(packed, "definition", "shop/mail.py")
    assert "from shop.mail import purge_outbox  # not imported yet" in notes_in(packed)


def test_an_imported_symbol_gets_no_import_line():
    packed = context_at(
        MAIL + "#- shop/phone.py\nfrom shop import send_receipt\ndef take(order):\n    send_receipt(‸\n"
    )
    assert "def send_receipt(order, address):" in text_from(packed, "definition", "shop/mail.py")
    assert not any("send_receipt" in line for line in notes_in(packed))


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (
            "#- src/mail/outbox.ts\nexport function purgeOutbox(): void {}\n#- src/log.ts\nexport const log = 1\n"
            "#- src/jobs/night.ts\nimport { log } from '../log.js';\nfunction purge() {\n  // the outbox\n  ‸\n}\n",
            "import { purgeOutbox } from '../mail/outbox.js';",
        ),
        (
            "#- go.mod\nmodule example.com/shop\n#- mail/outbox.go\npackage mail\nfunc PurgeOutbox() {}\n"
            "#- jobs/night.go\npackage jobs\nfunc purge() {\n\t// the outbox\n\t‸\n}\n",
            'import "example.com/shop/mail"',
        ),
        (
            "#- shop/mail/Outbox.java\npackage shop.mail;\npublic class Outbox {\n  public static void purge() {}\n}\n"
            "#- shop/Night.java\npackage shop;\nclass Night {\n  void purge() {\n    // the outbox\n    ‸\n  }\n}\n",
            "import shop.mail.Outbox;",
        ),
    ],
)
def test_the_import_line_is_in_the_language_and_style_of_the_file(files, line):
    assert f"{line}  // not imported yet" in notes_in(context_at(files))


def test_the_import_line_names_a_package_that_has_no_init_file_as_the_other_imports_do():
    packed = context_at(
        "#- shop/outbox.py\ndef purge_outbox():\n    pass\n#- shop/log.py\nlog = 1\n"
        "#- shop/night.py\nfrom shop.log import log\ndef purge():\n    # the outbox\n    ‸\n"
    )
    assert "from shop.outbox import purge_outbox  # not imported yet" in notes_in(packed)


def test_a_line_that_names_the_things_at_hand_is_found_whatever_stands_around_it():
    packed = context_at("""
        #- a.py
        def first(x):
            x.alpha()
            x.beta()
            painter.set_depth(depth_mode)
            x.gamma()
        #- b.py
        def draw(painter, depth_mode):
            ‸
    """)
    assert "painter.set_depth(depth_mode)" in text_from(packed, "similar", "a.py")


def test_similar_code_comes_from_the_cursors_own_file_only_where_its_window_does_not_show_it():
    filler = "".join(f"def other_{number}():\n    return {number}\n" for number in range(20))
    start = "(channel):\n    socket = channel.open_socket()\n"
    fixture = f"#- a.py\ndef upload{start}    socket.negotiate(channel.cipher)\n{filler}def resend{start}    ‸\n"
    small, large = (context_at(fixture, mode="completion", budget=budget) for budget in (200, 2000))
    assert "socket.negotiate(channel.cipher)" in text_from(small, "similar", "a.py")
    assert "socket.negotiate(channel.cipher)" in text_from(large, "cursor")
    assert large.text.count("socket.negotiate") == 1


def test_the_last_member_of_a_very_large_class_is_offered_after_a_dot():
    methods = "".join(f"    def step_{number}(self): ...\n" for number in range(300))
    canvas = f"#- canvas.py\nclass Canvas:\n{methods}    def repaint(self): ...\n"
    packed = context_at(canvas + "#- app.py\nfrom canvas import Canvas\n\ndef repaint_all(c: Canvas):\n    c.‸\n")
    assert "def repaint(self)" in text_from(packed, "definition", "canvas.py")


def test_a_field_of_unknown_type_that_is_named_after_one_gets_its_members():
    linker = "#- linker.ts\nexport interface Linker {\n  relink(name: string): void;\n}\n"
    packed = context_at(linker + "#- app.ts\nfunction run(services) {\n  services.Linker.‸\n}\n")
    assert "relink(name: string)" in text_from(packed, "definition", "linker.ts")
