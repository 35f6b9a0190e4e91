"""`caretd/rename`, and LSP's own rename."""

from __future__ import annotations

import asyncio
from functools import partial

from caretd.answers.errors import BadRequestError, MissingPlaceError
from caretd.answers.listing import counted
from caretd.features.rename import refusal_text, rename_text, why_of
from caretd.features.wording import CHOOSE_ONE, not_searched, remark_on
from caretd.lsp.connection import Connection
from caretd.lsp.subjects import Frame, TargetParams, file_on_wire, in_folders, mention_on_wire, symbol_on_wire
from caretd.lsp.wire import Json, Position, SymbolName, TextDocument, Wire
from caretd.session.folder import Folder
from caretd_index.git.writing import write_patch
from caretd_index.ide import Analysis, Relevance, Rename


class RenameParams(TargetParams, kw_only=True):
    """The parameters of `caretd/rename`."""

    new_name: SymbolName
    diff: bool | None = None
    diff_in_text: bool | None = None


class StandardRenameParams(Wire):
    """The parameters of `textDocument/rename`."""

    text_document: TextDocument
    position: Position
    new_name: SymbolName


async def rename(connection: Connection, params: RenameParams) -> Json:
    folder, found, frame = await _planned(connection, params)
    plan, prefix = found.plan, connection.prefix_of(folder)
    edits, moves = ({}, {}) if params.diff is False else (plan.edits, plan.moves)
    patch = await asyncio.to_thread(write_patch, folder.root, edits, moves)
    frame.warnings.extend(frame.preface)
    frame.warnings.extend(
        f"{prefix}{path} has unsaved changes; save it before you apply the diff" for path in patch.unsaved
    )
    frame.warnings.extend(
        f"the diff leaves out {prefix}{path}, whose encoding may lack the name" for path in patch.left_out
    )
    diff = None if False in (params.diff, params.diff_in_text) else patch.text
    text = rename_text(found, prefix, params.new_name, diff, frame.budget, frame.count)
    is_whole = not (plan.mentions.is_cut_short or patch.left_out)
    places = [
        file_on_wire(connection, folder, each.document)
        | {"range": connection.positions.name_on_wire(*each[:4]), "why": why_of(each)}
        for each in plan.review
    ]
    mentions = [mention_on_wire(connection, folder, each) | {"why": why_of(each)} for each in plan.mentions.found]
    return frame._replace(complete=frame.complete and is_whole).around(text, frame.count(text)) | {
        "targets": [symbol_on_wire(connection, folder, each) for each in plan.renamed],
        "edit": _edit_on_wire(connection, folder, found),
        "moves": [
            {"oldUri": connection.uri_of(folder, old), "newUri": connection.uri_of(folder, new)}
            for old, new in plan.moves.items()
        ],
        "diff": patch.text,
        "review": places + mentions,
        "remarks": list(not_searched(prefix, plan.mentions.unsearched)),
    }


async def standard_rename(connection: Connection, params: StandardRenameParams) -> Json:
    """LSP has no room for the places to review, so the editor is told of them in a message."""
    asked = RenameParams(text_document=params.text_document, position=params.position, new_name=params.new_name)
    folder, found, frame = await _planned(connection, asked)
    plan, prefix = found.plan, connection.prefix_of(folder)
    if not plan.edits:
        raise MissingPlaceError(f"position: {remark_on(prefix, found.targets) or 'nothing there can be edited'}")
    places = [(each.document.path, each.line, why_of(each)) for each in plan.review]
    places += [(m.path, m.line, why_of(m)) for m in plan.mentions.found if m.relevance is not Relevance.PROSE]
    for path, line, why in places[:1]:
        connection.warn(
            f"The rename leaves {counted(len(places), 'place')} to review, such as {prefix}{path}:{line + 1}, where "
            f"{why}. `caretd rename` lists them."
        )
    for remark in frame.preface:
        connection.warn(remark)
    return _edit_on_wire(connection, folder, found)


async def _planned(connection: Connection, params: RenameParams) -> tuple[Folder, Rename, Frame]:
    for each in list(connection.folders):  # half a rename is worse than a late one
        await each.workspace.wait_until_ready()
    answers, frame = await in_folders(connection, params, partial(Analysis.rename, new_name=params.new_name))
    having = [entry for entry in answers.items() if entry[1].targets.found]
    if having[1:]:
        raise BadRequestError(f"name: several folders have it; {CHOOSE_ONE}")
    folder, found = (having or list(answers.items()))[0]
    if found.plan.refusal:
        raise BadRequestError(refusal_text(connection.prefix_of(folder), found.plan.refusal, params.new_name))
    return folder, found, frame


def _edit_on_wire(connection: Connection, folder: Folder, found: Rename) -> Json:
    on_wire = connection.positions.name_on_wire
    changes = {
        connection.uri_of(folder, document.path): [
            {"range": on_wire(document, *each[:3]), "newText": each.text} for each in edits
        ]
        for document, edits in found.plan.edits.items()
    }
    return {"changes": changes}


METHODS = {"caretd/rename": rename, "textDocument/rename": standard_rename}
