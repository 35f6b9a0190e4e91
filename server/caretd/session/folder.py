"""All that the server holds for one workspace folder, shared by every connection."""

from __future__ import annotations

import asyncio
import gc
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock

from caretd.config.live import LiveConfig
from caretd.config.settings import Config
from caretd.features.context.build import Services
from caretd.features.context.routing.classifier import examples
from caretd.memory.sessions import Sessions
from caretd.memory.storage.ownership import TRACES_NAME
from caretd.memory.summariser import Summariser
from caretd.places import CONFIG_NAME, cache_folder, make_private, state_folder
from caretd.session import heap
from caretd.session.heap import Trimmer, clear_bounded_caches
from caretd.session.hook_sessions import HookSessions
from caretd.stores import LOCK_NAME, note_root
from caretd.traces.log import TraceLog
from caretd_index.embeddings.embedder import Shortcuts
from caretd_index.embeddings.service import Embeddings
from caretd_index.git.baseline import Baseline
from caretd_index.git.uncommitted import Uncommitted
from caretd_index.indexing.loading.workspace import Workspace
from caretd_index.libraries.environment import Environment
from caretd_index.libraries.variables import own_variables
from caretd_index.repo_map.graph import warm_up
from caretd_index.text.tokens import count_tokens
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.workers.tasks import Tasks

_ENVIRONMENT_NAME = "environment.json"
_HOOKS = "hooks"
_VECTORS = "vectors"
_PAUSE_SECONDS = 0.3
_SPAWNING_SECONDS = 0.03


class Folder:
    """One workspace folder's index, configuration and services."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.open_paths: list[str] = []  # embedded first
        self.live_config = LiveConfig(root)
        self._lock = FileLock(cache_folder(root) / LOCK_NAME, timeout=0, mode=0o600)
        self._cache = self._claim_cache()
        environment = Environment.load(state_folder(root) / _ENVIRONMENT_NAME).with_variables(own_variables())
        self.workspace = Workspace(root, self._cache, self.config.deny, _reason_not_to_index(root), environment)
        self._saved_environment = Environment()
        self.baseline = Baseline(self.workspace, is_waited_for=True)
        self.uncommitted = Uncommitted(self.workspace)
        self.sessions = Sessions.of_workspace(root)
        self.summariser = Summariser(self.sessions, self.config.helper)
        self.traces = TraceLog(state_folder(root) / TRACES_NAME)
        self.hook_sessions = HookSessions(state_folder(root) / _HOOKS)
        self._tasks = Tasks()
        self._trimmers = [
            Trimmer(self.workspace.rest, heap.QUIET_SECONDS, self._tasks),
            Trimmer(self._forget_unless_edited, heap.IDLE_SECONDS, self._tasks),
            Trimmer(self._forget_derived, heap.IDLE_SECONDS_OF_AN_EDITOR, self._tasks),
        ]
        self.workspace.loader.store.on_written = self._trim_when_quiet
        self._semantic_settings = self.live_config.config.semantic
        self.semantic = self._new_semantic()
        self._settled_generation = -1
        self._graph_warming: asyncio.Task[None] | None = None
        self.workspace.listeners.append(self._on_progress)
        self.workspace.on_refused = self._forget_refused
        self._tasks.start(self._load_vocabulary())
        self._tasks.start(asyncio.to_thread(self.sessions.status))  # which fetches the memory of a moved workspace
        self._tasks.start(asyncio.to_thread(self.hook_sessions.prune))

    @property
    def config(self) -> Config:
        return self.live_config.config

    @property
    def was_ready(self) -> bool:
        """Whether its first indexing has ended."""
        return self._settled_generation >= 0 or self.workspace.is_ready

    def reload_config(self) -> None:
        self.live_config.reload()
        self.summariser.configure(self.config.helper)
        if self.config.deny != self.workspace.gate.deny:
            self.workspace.set_deny(self.config.deny)
            self.traces.forget_text()
        if self.config.semantic != self._semantic_settings:
            self._semantic_settings = self.config.semantic
            self._tasks.start(self._replace_semantic())

    def learn_environment(self, variables: Mapping[str, str], interpreter: str | None = None) -> None:
        """What a client knows of the user's tools serves all others, and later servers too."""
        environment = self.workspace.installed.environment.with_variables(variables)
        if interpreter is not None:
            environment = msgspec.structs.replace(environment, interpreter=interpreter)
        if environment != self.workspace.installed.environment:
            self.workspace.installed.set_environment(environment)
        if environment != self._saved_environment:
            self._saved_environment = environment
            with suppress(OSError):
                environment.save(make_private(state_folder(self.root)) / _ENVIRONMENT_NAME)

    def services(self, config: Config) -> Services:
        return Services(config, self.sessions, self.semantic)

    def give_way(self) -> None:
        """A request has come, and background work on its event loop must wait for a pause."""
        self._trim_when_quiet()
        self.workspace.loader.unpacked.wake()
        if self._graph_warming:
            self._graph_warming.cancel()
            self._warm_up_graph()

    async def close(self) -> None:
        self.workspace.listeners.clear()
        for trimmer in self._trimmers:
            trimmer.cancel()
        await self._tasks.cancel()
        await self.summariser.close()
        await self.semantic.close()
        await self.uncommitted.close()
        await self.baseline.close()
        await self.workspace.close()
        self.sessions.close()
        self.traces.close()
        self._lock.release()

    def _trim_when_quiet(self) -> None:
        for trimmer in self._trimmers:
            trimmer.trim_when_quiet()

    async def _forget_unless_edited(self) -> None:
        if not self.workspace.loader.buffers:
            await self._forget_derived()

    async def _forget_derived(self) -> None:
        self.workspace.forget_derived()
        clear_bounded_caches()
        gc.collect()

    def _claim_cache(self) -> Path | None:
        """Only the holder of the lock writes the store."""
        with suppress(OSError):
            folder = make_private(cache_folder(self.root))
            self._lock.acquire()
            note_root(folder, self.root)
            return folder
        return None

    async def _load_vocabulary(self) -> None:
        """This holds the event loop for half a second, so the workers are started first."""
        await self.workspace.scanned.wait()
        await asyncio.sleep(_SPAWNING_SECONDS)
        count_tokens("")

    def _warm_up_graph(self) -> None:
        async def build() -> None:
            await asyncio.sleep(_PAUSE_SECONDS)
            self.workspace.loader.unpacked.rest()  # or the graph would be strewn over a heap that can never shrink
            if await warm_up(self.workspace.tables):
                self._graph_warming = None
                gc.freeze()
                self._trim_when_quiet()

        self._graph_warming = self._tasks.start(build())

    def _forget_refused(self) -> None:
        self.traces.forget_text()
        if self._cache:
            self.semantic.purge()

    def _new_semantic(self) -> Embeddings:
        settings = self._semantic_settings
        if os.environ.get("CARETD_SEMANTIC") == "off" or self._cache is None:
            settings = msgspec.structs.replace(settings, enabled=False)
        model = settings.model if settings.enabled else None
        workspace = self.workspace
        shortcuts = Shortcuts(
            lambda path: known.key if (known := workspace.loader.known.get(path)) else "",
            lambda: [cache / _VECTORS for cache in workspace.sibling_caches()],
        )
        semantic = Embeddings(
            workspace.tables,
            cache_folder(self.root) / _VECTORS,
            model,
            settings.reranker,
            shortcuts,
            workspace.loader.store.catalogue,
        )
        semantic.on_idle = self._trim_when_quiet  # it has unpacked the files that it embedded
        if semantic.sentences:
            semantic.sentences.embed_later(examples())
        return semantic

    async def _replace_semantic(self) -> None:
        await self.semantic.close()
        self.semantic = self._new_semantic()
        self.semantic.catch_up(self.open_paths)

    def _on_progress(self) -> None:
        if self._settled_generation < 0:
            gc.freeze()  # the collector need not walk the index again and again
        if self.workspace.is_ready:
            self.uncommitted.note_ready()
            self.reload_config()
            if self._cache and not os.path.exists(self._lock.lock_file):  # someone has deleted the cache
                self._lock.release()
                self._claim_cache()
            if self._settled_generation < 0:
                self._warm_up_graph()
            if self._settled_generation != self.workspace.tables.generation:
                self._settled_generation = self.workspace.tables.generation
                self.semantic.catch_up(self.open_paths)
                self._trim_when_quiet()


def _reason_not_to_index(root: Path) -> Reason | None:
    if Path(os.path.expanduser("~")).resolve().is_relative_to(root) and not (root / CONFIG_NAME).exists():
        return Reason(Cause.HOME_FOLDER, CONFIG_NAME)
    return None
