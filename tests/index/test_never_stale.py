"""After any sequence of changes, the live index answers exactly as a fresh one does."""

import asyncio
import os
import random
import shutil

import pytest

from caretd_index.indexing.loading.buffers import Buffer
from tests.support.live import answer
from tests.support.repositories import git, not_ignored_by_git
from tests.support.workspaces import snapshot_of

FOLDERS = ["", "app", "app/core", "lib"]
NAMES = ["alpha", "beta", "gamma", "delta"]
RULES = ["", "", "lib/", "/app/core", "beta.py", "*.py\n!alpha.py", "core/*\n!core/gamma.py", "!beta.py"]


class Machine:
    """Each `do_` method is one thing that a user might do."""

    def __init__(self, root, seed):
        self.root, self.rng, self.buffers = root, random.Random(seed), {}
        self.history = root.with_name("history")  # apart, so that the workspace's own repository tracks nothing
        git(root, "init")
        git(root.parent, "init", "--bare", self.history)
        self.commits = []

    def act(self):
        name = self.rng.choice(["do_save"] * 2 + [name for name in dir(self) if name.startswith("do_")])
        getattr(self, name)()
        return name

    def source(self):
        own, other = self.rng.sample(NAMES, 2)
        package, number = self.rng.choice(FOLDERS).replace("/", "."), self.rng.randrange(100, 1000)
        return (
            f"from {package}{'.' if package else ''}{other} import {other.title()}\n\n\nclass {own.title()}:\n"
            f"    def run(self, size_{number}):\n        return {other.title()}().run(size_{number})\n"
        )

    def new_file(self, name=None):
        file = self.root / self.rng.choice(FOLDERS) / (name or self.rng.choice(NAMES) + ".py")
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def old_file(self):
        if not (files := sorted(self.root.rglob("*.py"))):
            self.do_save()
            return self.old_file()
        return self.rng.choice(files)

    def do_save(self):
        self.new_file().write_text(self.source())

    def do_save_by_rename(self):
        (scratch := self.new_file("scratch.tmp")).write_text(self.source())
        scratch.replace(self.old_file())

    def do_change_unnoticeably(self):
        before = (file := self.old_file()).stat()
        file.write_text(file.read_text()[:-5] + f"{self.rng.randrange(100, 1000)})\n")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def do_rename(self):
        self.old_file().replace(self.new_file())

    def do_delete(self):
        self.old_file().unlink()

    def do_delete_folder(self):
        shutil.rmtree(self.root / self.rng.choice(FOLDERS[1:]), ignore_errors=True)

    def do_swap_folders(self):
        one, other, outside = self.root / "app", self.root / "lib", self.root.with_name("outside")
        for source, target in ((one, outside), (other, one), (outside, other)):
            if source.exists():
                source.rename(target)

    def do_change_rules(self):
        file = self.new_file(".gitignore") if self.rng.random() < 0.8 else self.root / ".git/info/exclude"
        file.write_text(self.rng.choice(RULES))

    def do_check_out(self):
        def tracked(*arguments):
            return git(self.root, f"--git-dir={self.history}", "--work-tree=.", *arguments).strip()

        tracked("add", "--all", "--force")
        self.commits.append(tracked("write-tree"))
        tracked("read-tree", "--reset", "-u", self.rng.choice(self.commits))

    def do_type(self):
        path = self.old_file().relative_to(self.root).as_posix()
        buffer = self.buffers.setdefault(path, Buffer(path, (self.root / path).read_text()))
        line = self.rng.randrange(len(buffer.lines))
        buffer.replace((line, 0), (line, 0), self.rng.choice(["\n", "# note\n", "def extra(x): ...\n"]))

    def do_close_buffers(self):
        self.buffers.clear()


async def answers(snapshot):
    asked = [await answer(snapshot, query="where is run in Alpha?", mode="chat")]
    for document in sorted(snapshot.documents(), key=lambda document: document.path):
        line = max(document.line_count - 2, 0)
        asked.append(await answer(snapshot, document.path, (line, max(len(document.line(line)) - 1, 0))))
    return [(packed.text, [dropped.reason for dropped in packed.dropped]) for packed in asked]


@pytest.mark.parametrize("seed", range(int(os.environ.get("CARETD_TEST_SEEDS", "2"))))
async def test_answers_equal_those_of_a_fresh_index(project, start, seed):
    machine = Machine(root := project({}), seed)
    workspace, done = await start(root), []
    for step in range(1, 61):
        if is_restart := step % 25 == 0:
            await workspace.close()
        for _ in range(machine.rng.randint(1, 4)):
            done.append(machine.act())
            await asyncio.sleep(0)  # so that the next change meets a scan that is under way
        workspace = await start(root) if is_restart else workspace
        await workspace.settle()

        on_disk = {path: (root / path).read_text() for path in not_ignored_by_git(root)}
        assert workspace.texts() == on_disk, done
        buffers = {path: await buffer.parsed(workspace) for path, buffer in machine.buffers.items()}
        fresh = snapshot_of(on_disk, {path: document.text for path, document in buffers.items()}, name=root.name)
        assert await answers(workspace.snapshot(buffers)) == await answers(fresh), done
