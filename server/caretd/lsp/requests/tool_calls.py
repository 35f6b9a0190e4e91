"""`caretd/toolCall`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta

from caretd.answers.errors import BadRequestError
from caretd.lsp.wire import Json, ShortText, Wire
from caretd.memory.errors import RefusedError
from caretd.memory.limits import check_name

if TYPE_CHECKING:
    from caretd.lsp.connection import Connection


class CallableTool(Wire):
    """A tool's name and the JSON Schema of its arguments."""

    name: Annotated[str, Meta(min_length=1)]
    input_schema: Any = None


class ToolCallParams(Wire):
    """The parameters of `caretd/toolCall`."""

    text: ShortText
    tools: Annotated[list[CallableTool], Meta(max_length=1000)]
    session_id: str | None = None


async def tool_call(connection: Connection, params: ToolCallParams) -> Json:
    schemas = {tool.name: tool.input_schema for tool in params.tools}
    if len(schemas) < len(params.tools):
        raise BadRequestError("tools: each must have a name of its own")
    if params.session_id is not None:
        try:
            check_name("sessionId", params.session_id)
        except RefusedError as error:
            raise BadRequestError(str(error)) from error
    checked = await connection.hub.tool_calls.check(params.text, schemas)
    if checked.problems and params.session_id:
        connection.folder().sessions.note_failed_call(params.session_id, params.text, checked.problems)
    return {
        "ok": not checked.problems,
        "calls": [call._asdict() for call in checked.calls],
        "repairs": checked.repairs,
        "problems": checked.problems,
    } | ({"retry": checked.retry} if checked.retry else {})


METHODS = {"caretd/toolCall": tool_call}
