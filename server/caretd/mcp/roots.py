"""Which folders a call is about: those that the host offers as its roots, unless `--root` names one."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.types import ListRootsResult

from caretd.mcp.gateway import Gateway, is_call_cancelled
from caretd.paths import path_of_uri
from caretd.places import find_root


class Gateways:
    """One for each set of roots, since a host may change them."""

    def __init__(self, root: Path, *, is_chosen: bool) -> None:
        self.is_chosen = is_chosen
        self._root = root
        self._open: dict[tuple[Path, ...], Gateway] = {}

    def to(self, uris: Iterable[str]) -> Gateway:
        """The root that the server was started in comes first, and paths are relative to the first."""
        offered = dict.fromkeys(find_root(path) for path in map(path_of_uri, uris) if path)
        roots = tuple(sorted(offered, key=lambda root: root != self._root)) or (self._root,)
        if roots not in self._open:
            self._open[roots] = Gateway(*roots, is_cancelled=is_call_cancelled)
        return self._open[roots]

    def close(self) -> None:
        for gateway in self._open.values():
            gateway.close()


async def _roots(context: Context[Gateways]) -> ListRoots | ListRootsResult:
    capabilities, gateways = context.client_capabilities, context.request_context.lifespan_context
    is_asked = capabilities and capabilities.roots is not None and not gateways.is_chosen
    return ListRoots() if is_asked else ListRootsResult(roots=[])


async def _gateway(context: Context[Gateways], offered: Annotated[ListRootsResult, Resolve(_roots)]) -> Gateway:
    return context.request_context.lifespan_context.to(str(root.uri) for root in offered.roots)


# An argument that the server fills in, and that a tool's schema does not show.
Daemon = Annotated[Gateway, Resolve(_gateway)]
