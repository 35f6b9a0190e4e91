"""A live workspace in this process, and ways to wait for it."""

import asyncio
import sys
import time
from contextlib import suppress

import psutil

from caretd.answers.ranges import Point
from caretd.config.settings import Config
from caretd.features.context.build import Services, build_context
from caretd.features.context.request import ContextRequest
from caretd_index.indexing.loading.workspace import Workspace
from tests.support.lsp import CARETD


class Live(Workspace):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.heard, look_at = {""}, self.scanner.look_at
        self.scanner.look_at = lambda path: (self.heard.add(path), look_at(path))

    async def settle(self):
        while not await self.catch_up():  # on a busy machine, it may give up
            await self.wait_until_ready()

    def texts(self):
        return {path: document.text for path, document in self.tables.documents.items()}


async def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited state never came"
        await asyncio.sleep(0.005)
    return value


async def answer(snapshot, path=None, position=None, **fields):
    request = ContextRequest(path, position and Point(*position), **fields)
    return (await build_context(snapshot, request, Services(Config()))).packed


async def settled_answer(workspace, path, position, **fields):
    """An answer waits only so long for a library, and the machine may be busy."""
    request = ContextRequest(path, Point(*position), **fields)
    for _ in range(40):
        if (result := await build_context(workspace.snapshot({}), request, Services(Config()))).complete:
            return result.packed
    raise AssertionError("the libraries never loaded")


def module(number, version=0):
    steps = "".join(f"    def step_{n}(self, a{version}):\n        return a{version} * {number}\n" for n in range(12))
    return f"class Unit{number}:\n{steps}"


def modules(how_many):
    return {f"pkg{number % 5}/unit{number}.py": module(number) for number in range(how_many)}


def limited(resource, most):
    """The command that runs caretd under one of the system's limits."""
    program = f"import os, resource, sys\nresource.setrlimit(resource.{resource}, ({most}, {most}))\n"
    return [sys.executable, "-c", program + "os.execv(sys.argv[1], sys.argv[1:])", *CARETD]


def files_under(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


def contents_under(folder):
    """Each file's bytes. A database's journals come and go, so a pass that loses one starts again."""
    while True:
        with suppress(FileNotFoundError):
            return {file: file.read_bytes() for file in files_under(folder)}


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
