"""`caretd/check` and `caretd/impact`."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from caretd.answers.errors import BadRequestError, MissingPlaceError
from caretd.config.settings import Budget
from caretd.features.check import ProblemListing, code_of, message_of, not_checked
from caretd.features.impact import commands_of, gaps_of, impact_text, reason_of
from caretd.features.navigation.hierarchy import HierarchyEntry, in_order
from caretd.lsp.connection import Connection
from caretd.lsp.subjects import Limit, file_on_wire, frame_for, mention_on_wire, symbol_on_wire
from caretd.lsp.wire import MAX_DIFF_CHARACTERS, Json, Uri, Wire
from caretd.session.folder import Folder
from caretd_index.git.baseline import MAX_FILES
from caretd_index.git.changes import NoChangesError, TextChanges
from caretd_index.git.patches import changes_in
from caretd_index.ide import Analysis, FileReport, Place, Problem, TestToRun
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.scope import ScopeError, SearchScope

_DEFAULT_DEPTH = 2
_DEFAULT_LIMIT = 100
_MAX_MENTIONS = 100  # of each name


class ImpactParams(Wire):
    """The parameters of `caretd/impact`."""

    base: Annotated[str, Meta(max_length=1000)] | None = None
    diff: Annotated[str, Meta(max_length=MAX_DIFF_CHARACTERS)] | None = None
    depth: Annotated[int, Meta(ge=0, le=1000)] | None = None
    tests: Limit | None = None
    budget: Budget | None = None
    folder: Uri | None = None


class CheckParams(Wire):
    """The parameters of `caretd/check`."""

    base: Annotated[str, Meta(max_length=1000)] | None = None
    paths: Annotated[list[Annotated[str, Meta(max_length=4096)]], Meta(max_length=1000)] | None = None
    limit: Limit | None = None
    budget: Budget | None = None
    folder: Uri | None = None


async def check(connection: Connection, params: CheckParams) -> Json:
    try:
        scope = SearchScope(params.paths or ())
    except ScopeError as error:
        raise BadRequestError(str(error)) from None
    folder = connection.locate_inside(params.folder, "folder").folder if params.folder else connection.folder()
    snapshot = await connection.snapshot(folder)
    try:
        changes = await _changes(folder, snapshot, params.base)
        files = await folder.baseline.parsed(snapshot, changes.files)
    except NoChangesError as error:
        raise MissingPlaceError(f"base: {error}") from None
    found = await Analysis(snapshot).check(files)
    problems = [each for each in found.problems if each.document in scope]
    frame = frame_for(connection, [folder], params.budget, snapshot.complete, found.documents())
    frame.warnings.extend(changes.warnings)
    remarks = not_checked(found, snapshot.prefix, changes.unread_sources)
    listing = ProblemListing(problems, snapshot.prefix, f"against {params.base or 'HEAD'}", remarks)
    page = listing.page(0, params.limit or _DEFAULT_LIMIT, frame.budget, frame.count, frame.preface)
    frame = frame._replace(complete=frame.complete and changes.is_whole and not found.is_cut_short)
    return frame.around(page.text, page.tokens) | {
        "total": page.total,
        "problems": [_problem_on_wire(connection, folder, each) for each in page.entries],
        "remarks": remarks,
    }


async def impact(connection: Connection, params: ImpactParams) -> Json:
    if params.base and params.diff is not None:
        raise BadRequestError("diff: give it or base, not both")
    folder = connection.locate_inside(params.folder, "folder").folder if params.folder else connection.folder()
    overlay = await connection.overlay(folder)
    snapshot = overlay.over(folder)
    try:
        changes = await _changes(folder, snapshot, params.base, params.diff)
        files = await folder.baseline.tokenised(snapshot, changes.files)
    except NoChangesError as error:
        problem = BadRequestError if params.diff is not None else MissingPlaceError
        raise problem(f"{'base' if params.diff is None else 'diff'}: {error}") from None
    depth, history = (
        _DEFAULT_DEPTH if params.depth is None else params.depth,
        await folder.baseline.history() if files else [],
    )
    found = await Analysis(snapshot).impact(files, depth, params.tests, history)
    frame = frame_for(
        connection,
        [folder],
        params.budget,
        snapshot.complete,
        [
            *(each.document for each in found.files),
            *(each.document for each in found.affected),
            *found.checked.documents(),
            *(m.document for each in found.leftovers for m in each.mentions if m.document),
        ],
    )
    frame.warnings.extend([*frame.preface, *changes.warnings, *gaps_of(found)])
    against = "in the diff" if params.diff is not None else f"against {params.base or 'HEAD'}"
    affected = sorted((HierarchyEntry(snapshot.prefix, reached) for reached in found.affected), key=in_order)
    is_whole = (
        changes.is_whole
        and found.is_graph_whole
        and not (found.unfollowed or found.unsought or found.checked.is_cut_short)
    )
    frame = frame._replace(complete=frame.complete and is_whole)
    return frame.around(*impact_text(found, snapshot.prefix, against, changes.unread, frame.budget, frame.count)) | {
        "total": len(affected),
        "otherFiles": [
            snapshot.prefix + each.document.path
            for each in found.files
            if each.differs_outside or each.imports or each.keys
        ],
        "files": [_file_on_wire(snapshot.prefix, each) for each in found.files],
        "mentions": [
            mention_on_wire(connection, folder, mention) | {"name": name}
            for name, _, mentions in found.leftovers
            for mention in mentions[:_MAX_MENTIONS]
        ],
        "unreadFiles": [snapshot.prefix + path for path in changes.unread],
        "changed": [
            symbol_on_wire(connection, folder, each.definition) | {"change": str(each.change)} for each in found.changed
        ],
        "affected": [
            symbol_on_wire(connection, folder, reached.symbol)
            | {"depth": reached.depth, "certainty": str(reached.certainty)}
            for _, reached in affected
        ],
        "tests": [_test_on_wire(connection, folder, each, found.test_places.get(each.test)) for each in found.tests],
        "furtherTests": found.further_tests,
        "commands": commands_of(found, snapshot.prefix),
        "problems": [_problem_on_wire(connection, folder, each) for each in found.checked.problems[:_DEFAULT_LIMIT]],
        "related": [
            *(
                file_on_wire(connection, folder, each.document)
                | {"range": connection.positions.lines_on_wire(each.document, (each.line, each.line + 1))}
                | {"reason": reason_of(each, snapshot.prefix)}
                for each in found.sibling_lists
            ),
            *(
                {"path": snapshot.prefix + each.path, "uri": connection.uri_of(folder, each.path)}
                | {"reason": reason_of(each, snapshot.prefix)}
                for each in found.companions
            ),
        ],
    }


def _problem_on_wire(connection: Connection, folder: Folder, problem: Problem) -> Json:
    return (
        file_on_wire(connection, folder, problem.document)
        | {"range": connection.positions.name_on_wire(*problem[:4])}
        | {"code": code_of(problem), "message": message_of(problem)}
        | ({"cause": symbol_on_wire(connection, folder, problem.cause)} if problem.cause else {})
    )


def _test_on_wire(connection: Connection, folder: Folder, reached: TestToRun, place: Place | None) -> Json:
    (path, name), (depth, certainty, via) = reached
    return (
        {"path": connection.prefix_of(folder) + path, "uri": connection.uri_of(folder, path)}
        | {"certainty": str(certainty), "via": str(via)}
        | ({"name": name} if name else {})
        | ({"range": connection.positions.name_on_wire(*place)} if place else {})
        | ({} if depth is None else {"depth": depth})
    )


def _file_on_wire(prefix: str, file: FileReport) -> Json:
    return {
        "path": prefix + file.document.path,
        "change": str(file.change or "layout"),
        "imports": [{"name": name, "change": str(change)} for name, change in file.imports],
        "keys": [{"name": name, "change": str(change)} for name, change in file.keys],
    }


async def _changes(folder: Folder, snapshot: Snapshot, base: str | None, diff: str | None = None) -> TextChanges:
    if diff is None:
        changes = await folder.baseline.changes(snapshot, base or "HEAD")
    else:
        changes = changes_in(diff, snapshot, folder.workspace.gate, folder.workspace.skipped)
    if len(changes.files) > MAX_FILES:
        raise NoChangesError(
            f"{len(changes.files):,} files differ, and the limit is {MAX_FILES:,}; choose a nearer base"
        )
    return changes


METHODS = {"caretd/check": check, "caretd/impact": impact}
