"""`caretd/impact`."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from caretd.answers.errors import BadRequestError, MissingPlaceError
from caretd.config.settings import Budget
from caretd.features.impact.report import impact_of
from caretd.features.impact.text import impact_text
from caretd.features.navigation.hierarchy import Entry, in_order
from caretd.lsp.connection import Connection
from caretd.lsp.subjects import frame_for, symbol_on_wire
from caretd.lsp.wire import MAX_DIFF_CHARACTERS, Json, Uri, Wire
from caretd.session.folder import Folder
from caretd_index.git.baseline import MOST_FILES
from caretd_index.git.changes import NoChangesError, TextChanges
from caretd_index.git.jobs import repository_folder
from caretd_index.git.patches import changes_in
from caretd_index.indexing.snapshot import Snapshot

_DEFAULT_DEPTH = 2


class ImpactParams(Wire):
    base: Annotated[str, Meta(max_length=1000)] | None = None
    diff: Annotated[str, Meta(max_length=MAX_DIFF_CHARACTERS)] | None = None
    depth: Annotated[int, Meta(ge=0, le=1000)] | None = None
    budget: Budget | None = None
    folder: Uri | None = None


async def impact(connection: Connection, params: ImpactParams) -> Json:
    if params.base and params.diff is not None:
        raise BadRequestError("diff: give it or base, not both")
    folder = connection.locate_inside(params.folder, "folder").folder if params.folder else connection.folder()
    await folder.workspace.look_again()
    overlay = await connection.overlay(folder)
    snapshot = overlay.over(folder)
    try:
        changes = await _changes(folder, snapshot, params)
        files = await folder.baseline.parsed(snapshot, changes.files)
    except NoChangesError as error:
        problem = BadRequestError if params.diff is not None else MissingPlaceError
        raise problem(f"{'base' if params.diff is None else 'diff'}: {error}") from None
    found = await impact_of(snapshot, files, _DEFAULT_DEPTH if params.depth is None else params.depth)
    frame = frame_for(
        connection, [folder], params.budget, snapshot.complete, [each.definition.document for each in found.changed]
    )
    frame.warnings.extend([*frame.preface, *changes.warnings, *found.gaps])
    against = "in the diff" if params.diff is not None else f"against {params.base or 'HEAD'}"
    affected = sorted((Entry(found.semantics, reached) for reached in found.affected), key=in_order)
    return frame.around(*impact_text(found, against, changes.unread, frame.budget, frame.count)) | {
        "total": len(affected),
        "otherFiles": [snapshot.prefix + path for path in found.other_files],
        "unreadFiles": list(changes.unread),
        "changed": [
            symbol_on_wire(connection, folder, each.definition) | {"change": each.change} for each in found.changed
        ],
        "affected": [
            symbol_on_wire(connection, folder, reached.symbol)
            | {"depth": reached.depth, "certainty": str(reached.certainty)}
            for _, reached in affected
        ],
        "tests": [
            {
                "path": snapshot.prefix + test.path,
                "uri": connection.uri_of(folder, test.path),
                "certainty": str(certainty),
            }
            | ({"name": test.name} if test.name else {})
            | ({} if depth is None else {"depth": depth})
            for test, depth, certainty in found.tests
        ],
    }


async def _changes(folder: Folder, snapshot: Snapshot, params: ImpactParams) -> TextChanges:
    if params.diff is None:
        changes = await folder.baseline.changes(snapshot, params.base or "HEAD")
    else:
        inside = folder.root.relative_to(repository_folder(folder.root) or folder.root)
        changes = changes_in(
            params.diff, snapshot, folder.workspace.gate.refusal, "".join(f"{p}/" for p in inside.parts)
        )
    if len(changes.files) > MOST_FILES:
        raise NoChangesError(
            f"{len(changes.files):,} files differ, and the limit is {MOST_FILES:,}; choose a nearer base"
        )
    return changes


METHODS = {"caretd/impact": impact}
