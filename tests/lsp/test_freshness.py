"""After a change, by whatever way it comes, the next answer has the new text and never the old."""

import os
from types import SimpleNamespace

import pytest

from tests.support import billing

OLD, NEW = "def rate(country, day)", "def rate(region, hour)"  # of different lengths


@pytest.fixture
def case(client, request):
    name = request.node.name
    billing.write(client.root, {f"{name}.py": billing.RATES, f"{name}_bill.py": billing.BILL.replace("rates", name)})
    client.wait_until_ready()

    def answer(**more):
        items = client.context(f"{name}_bill.py", billing.IN_CALL, **more)["items"]
        return "\n".join(item["text"] for item in items if item.get("path") == f"{name}.py")

    assert OLD in answer()
    yield SimpleNamespace(path=f"{name}.py", file=client.root / f"{name}.py", answer=answer)
    client.close(f"{name}.py")


def assert_new(text):
    assert NEW in text
    assert OLD not in text


def test_unsaved_edit(client, case):
    client.open(case.path, billing.RATES)
    client.change(case.path, "region, hour", (0, 9), (0, 21))
    assert_new(case.answer())


def test_closing_without_saving(client, case):
    client.open(case.path, billing.RATES.replace(OLD, NEW))
    assert_new(case.answer())
    client.close(case.path)
    assert OLD in case.answer()


def test_save_then_close(client, case):
    client.open(case.path, billing.RATES)
    client.change(case.path, billing.RATES.replace(OLD, NEW))
    case.file.write_text(billing.RATES.replace(OLD, NEW))
    client.notify("textDocument/didSave", {"textDocument": {"uri": client.uri(case.path)}})
    client.close(case.path)
    assert_new(case.answer())


def test_write_from_outside(case):
    for round in range(10):
        case.file.write_text(f"def rate(round_{round}):\n    return 20\n")
        assert f"def rate(round_{round})" in case.answer()


def test_rename_with_the_same_size_and_time(case):
    before, new = case.file.stat(), case.file.with_suffix(".tmp")
    new.write_text(billing.RATES.replace("day", "era"))
    os.utime(new, ns=(before.st_atime_ns, before.st_mtime_ns))
    new.replace(case.file)
    assert "def rate(country, era)" in case.answer(mode="completion")


def test_deletion(case):
    case.file.unlink()
    assert case.answer(mode="completion") == ""


def test_each_request_sees_the_changes_sent_before_it_and_no_later_one(client):
    client.open("burst.py", "")
    ids = []
    for number in range(20):
        client.change("burst.py", f"version_{number} = 1\n")
        ids.append(client.begin("caretd/context", {"textDocument": {"uri": client.uri("burst.py")}}))
    replies = {reply["id"]: reply["result"] for reply in (client.receive() for _ in ids)}
    for number, id in enumerate(ids):
        (own,) = (item for item in replies[id]["items"] if item["source"] == "cursor")
        assert own["text"].strip() == f"version_{number} = 1"


def test_a_buffer_past_the_size_limit_still_hides_its_saved_file(client, case):
    client.open(case.path, "x = 1\n" * 400_000)
    assert case.answer() == ""
    assert "2 MiB" in client.context(case.path, (0, 0))["warnings"][0]


def test_an_edit_on_the_line_of_a_byte_order_mark(client, case):
    client.open(case.path, "\ufeff" + billing.RATES)
    client.change(case.path, "region, hour", (0, 10), (0, 22))
    assert_new(case.answer())
