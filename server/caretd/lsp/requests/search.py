"""`caretd/search`."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from caretd.answers.errors import BadRequestError
from caretd.answers.result import Packed
from caretd.features.search.passages import search_context
from caretd.lsp.connection import Connection
from caretd.lsp.folders import LookupParams, across_folders
from caretd.lsp.wire import Json, Natural, QueryText
from caretd.session.folder import Folder
from caretd.session.warnings import skipped_warnings
from caretd_index.ide import Analysis
from caretd_index.search.engine import SearchPage
from caretd_index.search.scope import ScopeError, SearchScope

_DEFAULT_LIMIT = 10


class SearchParams(LookupParams):
    """The parameters of `caretd/search`."""

    query: QueryText
    limit: Annotated[int, Meta(ge=1, le=1000)] | None = None
    offset: Natural | None = None
    paths: Annotated[list[Annotated[str, Meta(max_length=1000)]], Meta(max_length=1000)] | None = None
    language: str | None = None
    per_file: Annotated[int, Meta(ge=1)] | None = None


async def search(connection: Connection, params: SearchParams) -> Json:
    try:
        scope = SearchScope(params.paths or (), params.language)
    except ScopeError as error:
        raise BadRequestError(str(error)) from error
    page = SearchPage(params.limit or _DEFAULT_LIMIT, params.offset or 0, params.per_file, scope)

    async def lookup(folder: Folder, budget: int, analysis: Analysis) -> Packed:
        format = params.format or "markdown"
        return await search_context(analysis, params.query, page, budget, folder.config, folder.semantic, format)

    answer = await across_folders(connection, params, lookup)
    skipped = [warning for folder in connection.folders for warning in skipped_warnings(folder)]
    return answer | {"complete": answer["complete"] and not skipped, "warnings": answer["warnings"] + skipped}


METHODS = {"caretd/search": search}
