"""Makes a host's roots usable where it bends the spec, or fails to list them."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import anyio
from mcp import MCPError
from mcp.server import OutgoingMiddleware, ServerRequestContext

from caretd.paths import path_of_uri

_ANSWER_SECONDS = 5


class LenientRoots:
    """Middleware that mends a host's list of roots, since the SDK fails the whole call on one that breaks the spec."""

    def __init__(self) -> None:
        self._latest: dict[str, Any] = {"roots": []}
        self._asking = OutgoingMiddleware(self._send)

    async def __call__(self, ctx: ServerRequestContext[Any, Any], call_next: Any) -> Any:
        # From the protocol of 2026 on, the roots come with the repeated call, and not as the reply to a request.
        if ctx.params and isinstance(replies := ctx.params.get("inputResponses"), dict):
            mended = {key: _mended(reply) for key, reply in replies.items()}
            ctx = replace(ctx, params={**ctx.params, "inputResponses": mended})
        return await self._asking(ctx, call_next)

    async def _send(self, message: Any, call_next: Any) -> Any:
        """A host that fails to answer is taken to have the roots that it last had."""
        if message.method != "roots/list":
            return await call_next(message)
        with suppress(MCPError), anyio.move_on_after(_ANSWER_SECONDS):
            self._latest = _mended(await call_next(message))
        return self._latest


def _mended(reply: object) -> dict[str, Any]:
    """With only the local roots, each as a `file:` URI."""
    roots = reply.get("roots") if isinstance(reply, dict) else None
    named = [root.get("uri") if isinstance(root, dict) else root for root in roots] if isinstance(roots, list) else []
    paths = [path_of_uri(name) or Path(name) for name in named if isinstance(name, str)]
    return {"roots": [{"uri": path.as_uri()} for path in paths if path.is_absolute() and os.path.isdir(path)]}
