"""Context for a marked-up workspace, built in this process."""

import asyncio

from caretd.config.files import laid_over
from caretd.config.settings import Config
from caretd.features.context.build import Services, build_context
from caretd.features.context.request import ContextRequest
from tests.support.workspaces import snapshot_at_cursor


def context_of(snapshot, path, position, config="", **request):
    services = Services(laid_over(Config(), config))
    return asyncio.run(build_context(snapshot, ContextRequest(path, position, **request), services)).packed


def context_at(fixture, **request):
    return context_of(*snapshot_at_cursor(fixture), **request)


def text_from(packed, source, path=None):
    items = (item for item in packed.items if item.source == source)
    return "\n".join(item.text for item in items if path is None or (item.document and item.document.path == path))
