"""`caretd doctor`: checks each part, and says what to do about any that is amiss."""

from __future__ import annotations

import argparse
import platform
import shutil
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

from caretd import __version__
from caretd.cli.writable import try_writing
from caretd.daemon.client import Client, RequestError
from caretd.daemon.launch import log_file
from caretd.daemon.split import other_cache_folders
from caretd.hooks.answering import last_run_file
from caretd.places import cache_folder, state_folder, user_config_file
from caretd.setup import hooking
from caretd.setup.entry import entry_for_this_installation
from caretd.setup.hook_files import can_be_installed, hook_files_for
from caretd.setup.hosts import hosts_for
from caretd_index.libraries.python import FROM_EDITOR
from caretd_parsers.grammar.modules import HomeKind
from caretd_parsers.registry import all_languages

_LIBRARIES = ("mcp", "pygls", "tiktoken", "tokenizers", "tree_sitter", "watchdog")
_NOT_BUILT_EVERYWHERE = {
    "lancedb": "there are no `symbols` and `chunks` tables",
    "onnxruntime": "search by meaning needs a Model2Vec model",
}
_TO_GET_LIBRARIES = {
    HomeKind.PYTHON: "Activate the project's environment and run this again, or choose its interpreter in the editor.",
    HomeKind.GO_MODULES: "`go mod download` fetches them.",
    HomeKind.GO_ROOT: "Put `go` on PATH, or set GOROOT.",
    HomeKind.CARGO: "`cargo fetch` fetches them.",
    HomeKind.RUST_SOURCE: "`rustup component add rust-src` installs it.",
    HomeKind.JDK: "Set JAVA_HOME to a JDK that has lib/src.zip.",
    HomeKind.GEMS: "Put `ruby` on PATH, or set GEM_HOME.",
}
_REINSTALL = "Install caretd again, with its dependencies."
_INOTIFY = Path("/proc/sys/fs/inotify")
_ROOMY_LIMITS = {"max_user_watches": 524_288, "max_user_instances": 1024}
_TIGHT_WATCHES = 16_384  # shared with every editor and build tool that the user runs
_TIGHT_BYTES = 500 << 20


class Finding(NamedTuple):
    """With a warning, caretd works less well; with a fault, some part does not work."""

    verdict: Literal["ok", "warning", "fault"]
    part: str
    seen: str
    advice: str = ""


def run(arguments: argparse.Namespace) -> int:
    faults = 0
    for finding in _findings(arguments.root):
        print(f"{finding.verdict:<8} {finding.part:<10} {finding.seen}", flush=True)
        if finding.advice:
            print(f"{'':<19} {finding.advice}")
        faults += finding.verdict == "fault"
    return 1 if faults else 0


def _findings(root: Path) -> Iterator[Finding]:
    yield from _installation()
    yield _folder("cache", cache_folder(root), "CARETD_CACHE_DIR")
    yield _folder("state", state_folder(root), "CARETD_STATE_DIR")
    yield from _hooks()
    try:
        with Client(root) as client:
            client.wait_until_ready()
            client.request("caretd/_flush")  # the store has not been tried until something is written
            status = client.request("caretd/status")
            libraries = client.request("caretd/_libraries")
    except (RequestError, OSError) as error:
        yield Finding("fault", "daemon", str(error), "`caretd lsp --no-daemon` serves an editor meanwhile.")
        return
    yield Finding("ok", "daemon", f"pid {status['pid']}, logging to {log_file(root)}")
    for folder, pid in other_cache_folders(root).items():
        seen = f"split: pid {pid} serves this workspace too, with the cache in {folder}"
        yield Finding("warning", "daemon", seen, "Run `caretd setup` in the environment that your editor has.")
    yield _config(status["config"])
    yield _index(status)
    yield from _libraries(libraries["homes"], libraries["interpreter"])
    yield check_watcher(status["watcher"], _inotify_limits())
    yield _store(status["store"])
    yield _memory(status["memory"], root)
    yield _model(status["semantic"])
    yield _helper(status["helper"])


def _installation() -> Iterator[Finding]:
    languages = all_languages()
    modules = {*_LIBRARIES, *filter(None, (language.grammar.module for language in languages))}
    if missing := sorted(module for module in modules if find_spec(module) is None):
        yield Finding("fault", "install", f"{sys.executable} lacks {', '.join(missing)}", _REINSTALL)
    else:
        seen = f"caretd {__version__}, Python {platform.python_version()}, {len(languages)} languages"
        yield Finding("ok", "install", seen)
    for module, loss in _NOT_BUILT_EVERYWHERE.items():
        if find_spec(module) is None:
            yield Finding("warning", "install", f"no {module}, so {loss}", "It has no build for some platforms.")
    if command := shutil.which("caretd"):
        yield Finding("ok", "command", command)
    else:
        advice = f"Add {sysconfig.get_path('scripts')} to PATH, or give editors and assistants the full path."
        yield Finding("warning", "command", "caretd is not on PATH", advice)


def _folder(part: str, folder: Path, variable: str) -> Finding:
    try:
        try_writing(folder)
        free = shutil.disk_usage(folder).free
    except OSError as error:
        return Finding("fault", part, f"{folder}: {error.strerror}", f"Make it writable, or set {variable} elsewhere.")
    seen = f"{folder}, {free / (1 << 30):.1f} GiB free"
    if free < _TIGHT_BYTES:
        return Finding("warning", part, seen, "Free some room; `caretd cache --prune` removes unused indexes.")
    return Finding("ok", part, seen)


def _hooks() -> Iterator[Finding]:
    hosts = hosts_for(entry := entry_for_this_installation())
    for name, hooks in hook_files_for(entry, hosts).items():
        if not hooking.is_installed(hooks):
            if name in hosts and hosts[name].is_installed():
                advice = f"`caretd setup {name}` installs them." if can_be_installed(hooks) else ""
                yield Finding("ok", "hooks", f"{name}: not installed", advice)
            continue
        ran, file = "none has run yet", last_run_file(name)
        with suppress(OSError):
            ran = f"one last ran at {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(file.stat().st_mtime))}"
        if hooking.steps_to_add(hooks):
            seen = f"{name}: installed, but with another path, other variables or other events; {ran}"
            yield Finding("warning", "hooks", seen, f"`caretd setup {name}` updates them.")
        else:
            yield Finding("ok", "hooks", f"{name}: installed; {ran}", "" if file.exists() else hooks.remark)


def _config(config: dict[str, str]) -> Finding:
    if "error" in config:
        return Finding("fault", "config", config["error"], "Correct the file. Until then the last good one is in use.")
    return Finding("ok", "config", "valid")


def _index(status: dict[str, Any]) -> Finding:
    for skipped in status["skipped"]:
        if skipped["path"] == ".":
            advice = "Run caretd in a project's folder, or name one with --root."
            return Finding("fault", "index", f"{status['root']}: {skipped['reason']}", advice)
    seen = f"{status['root']}: {status['files']:,} files, {status['skippedCount']:,} skipped"
    if not status["files"]:
        return Finding("warning", "index", seen, "Check --root. `caretd status` says why files were skipped.")
    if status["doubtfulCount"]:
        seen += f", {status['doubtfulCount']:,} doubtful"
        return Finding("warning", "index", seen, "`caretd status` says why.")
    return Finding("ok", "index", seen)


def _libraries(homes: dict[str, list[dict[str, str]]], interpreter: str) -> Iterator[Finding]:
    for kind, found in homes.items():
        yield from (Finding("ok", "libraries", f"{kind}: {home['folder'] or '.'} ({home['reason']})") for home in found)
        if not found and kind in _TO_GET_LIBRARIES:
            yield Finding("ok", "libraries", f"{kind}: none found", _TO_GET_LIBRARIES[HomeKind(kind)])
    if (
        interpreter
        and HomeKind.PYTHON in homes
        and all(home["reason"] != FROM_EDITOR for home in homes[HomeKind.PYTHON])
    ):
        seen = f"the editor's interpreter, {interpreter}, has no packages that may be read"
        yield Finding(
            "warning", "libraries", seen, "Choose another. A link in the project is never followed out of it."
        )


def _inotify_limits() -> dict[str, int]:
    """Empty where the system has no inotify."""
    try:
        return {name: int((_INOTIFY / name).read_text()) for name in _ROOMY_LIMITS}
    except (OSError, ValueError):
        return {}


def check_watcher(watcher: dict[str, str], limits: dict[str, int]) -> Finding:
    seen = ", ".join([_described(watcher), *(f"{name} {limit:,}" for name, limit in limits.items())])
    if watcher["state"] == "watching" and limits.get("max_user_watches", _TIGHT_WATCHES) >= _TIGHT_WATCHES:
        return Finding("ok", "watcher", seen)
    raised = " ".join(f"fs.inotify.{name}={max(_ROOMY_LIMITS[name], 2 * limit)}" for name, limit in limits.items())
    remedy = f"Run `sudo sysctl {raised}`, then `caretd stop`." if limits else "`caretd stop` tries watching again."
    return Finding("warning", "watcher", seen, f"Without watches, changes on disk are seen late. {remedy}")


def _store(store: dict[str, str]) -> Finding:
    if store["state"] == "failed":
        advice = "Check the cache folder, then run `caretd stop` and `caretd cache --clear`. The index is built again."
        return Finding("fault", "store", _described(store), advice)
    if store["state"] == "off":
        advice = "Each start indexes afresh. Check the cache folder, end any other caretd here, and run `caretd stop`."
        return Finding("warning", "store", _described(store), advice)
    return Finding("ok", "store", _described(store))


def _memory(memory: dict[str, str], root: Path) -> Finding:
    if memory["state"] == "ready":
        return Finding("ok", "memory", _described(memory))
    advice = f"Sessions are in {state_folder(root)}. Make room there, or run `caretd stop` and move the file aside."
    return Finding("fault" if memory["state"] == "failed" else "warning", "memory", _described(memory), advice)


def _model(semantic: dict[str, str]) -> Finding:
    if semantic["state"] == "failed":
        advice = f"Check the network, or set semantic.model to a model's folder in {user_config_file()}."
        return Finding("warning", "model", _described(semantic), advice)
    advice = "Run `caretd doctor` again once it has loaded." if semantic["state"] == "loading" else ""
    return Finding("ok", "model", _described(semantic), advice)


def _helper(helper: dict[str, str]) -> Finding:
    if helper["state"] == "degraded":
        advice = f"Check the server, and [helper] in {user_config_file()}."
        return Finding("warning", "helper", _described(helper), advice)
    return Finding("ok", "helper", _described(helper))


def _described(part: dict[str, str]) -> str:
    return ": ".join(part.values())
