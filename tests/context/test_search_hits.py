from tests.support.contexts import context_at


def test_two_hits_in_one_file_are_two_items_with_the_better_one_last():
    filler = "".join(f"def other_{number}():\n    return {number}\n\n\n" for number in range(80))
    first, second = "def retry_upload(socket):\n    socket.resend()\n", "def start(socket):\n    socket.upload()\n"
    fixture = f"#- net.py\n{first}\n\n{filler}{second}#- app.py\n‸\n"
    packed = context_at(fixture, mode="retrieval", query="retry the upload", budget=4000)
    worse, better = [item.text for item in packed.items if item.source == "search" and "upload" in item.text]
    assert "def start(socket):" in worse
    assert "def retry_upload(socket):" in better


def test_a_long_report_leaves_room_for_its_code_and_says_what_was_cut():
    story = "".join(f"On day {day} we {verb} it once more.\n" for day in range(60) for verb in ("ran", "built"))
    report = f"retry_upload never gives up\n{story}Can you mend that?"
    body = "".join(f"    socket.resend({number})\n" for number in range(30))
    fixture = f"#- net.py\ndef retry_upload(socket):\n{body}#- app.py\n‸\n"
    packed = context_at(fixture, mode="retrieval", query=report, budget=1400)
    assert body in packed.text
    assert "retry_upload never gives up" in packed.text
    assert "Can you mend that?" in packed.text
    assert [each for each in packed.dropped if each.reason.startswith("a part of the question")]
    assert report in context_at(fixture, mode="retrieval", query=report, budget=4000).text
