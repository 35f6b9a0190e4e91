from tests.support.contexts import context_at


def test_two_hits_in_one_file_are_two_items_with_the_better_one_last():
    filler = "".join(f"def other_{number}():\n    return {number}\n\n\n" for number in range(80))
    first, second = "def retry_upload(socket):\n    socket.resend()\n", "def start(socket):\n    socket.upload()\n"
    fixture = f"#- net.py\n{first}\n\n{filler}{second}#- app.py\n‸\n"
    packed = context_at(fixture, mode="retrieval", query="retry the upload", budget=4000)
    worse, better = [item.text for item in packed.items if item.source == "search" and "upload" in item.text]
    assert "def start(socket):" in worse
    assert "def retry_upload(socket):" in better
