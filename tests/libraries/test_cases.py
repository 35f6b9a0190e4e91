"""The files in cases/ hold small projects, each with a home folder around it.

After `=== title` come `key: value` lines and `#- path` files, one of which has the cursor. `~` is the home folder.
The context must hold each `want` and no `never`. `env` sets a variable, `link` makes one, and `read` asks for a name.
"""

import re
import zipfile
from collections import defaultdict
from pathlib import Path

import pytest

from caretd.features.navigation.reading import reading_of
from caretd_index.ide import Analysis, Subject
from caretd_index.libraries.archives import split_archive
from caretd_index.libraries.environment import Environment
from tests.support.live import settled_answer
from tests.support.workspaces import CURSOR, files_of

CASES = {
    f"{file.stem}: {text.partition(chr(10))[0]}": text
    for file in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for text in re.split(r"^=== ", file.read_text("utf-8"), flags=re.MULTILINE)[1:]
}


def write(file, text):
    archive, member = split_archive(file.as_posix())
    Path(archive).parent.mkdir(parents=True, exist_ok=True)
    if member:
        with zipfile.ZipFile(archive, "a") as opened:
            opened.writestr(member, text)
    else:
        file.write_bytes(text.replace("␀", "\0").encode())


@pytest.mark.parametrize("title", CASES)
async def test_case(title, tmp_path, start):
    text, top, fields = CASES[title].replace("~/", f"{tmp_path}/"), tmp_path / "project", defaultdict(list)
    for key, value in re.findall(r"^(\w+): (.*)", text.partition("\n#- ")[0], re.MULTILINE):
        fields[key].append(value)
    root = top / "".join(fields["open"])
    for path, content in files_of(text).items():
        write(top / path, "\ufeff" + content.replace(CURSOR, "").replace("\n", "\r\n"))  # as Windows may save it
        if CURSOR in content:
            before = content.partition(CURSOR)[0].split("\n")
            place = (top / path).relative_to(root).as_posix(), (len(before) - 1, len(before[-1]))
    for link, target in (each.split(" -> ") for each in fields["link"]):
        (top / link).parent.mkdir(parents=True, exist_ok=True)
        (top / link).symlink_to(target)
    variables = dict(each.split("=", 1) for each in fields["env"])
    workspace = await start(root, environment=Environment("".join(fields["interpreter"]), variables))
    if fields["read"]:
        found = await Analysis(workspace.snapshot({})).readable(Subject(fields["read"][0]))
        seen = reading_of({"": found}, None, 20_000, len).text
    else:
        items = (await settled_answer(workspace, *place, mode="completion")).items
        seen = "\n".join(item.text for item in items if item.source == "definition")
    assert fields["want"] or fields["never"]
    assert [each for each in fields["want"] if each not in seen] == [], seen
    assert [each for each in fields["never"] if each in seen] == [], seen
