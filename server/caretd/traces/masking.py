"""A trace without the secrets that its request held."""

from __future__ import annotations

from msgspec import structs

from caretd.memory.masking import Masker, masked_name
from caretd.traces.trace import Trace

# These hold only what the request sent. Any other result quotes files, which are masked as they are read.
_ECHOING = ("caretd/toolCall",)


def with_masked_request(trace: Trace, masker: Masker) -> Trace:
    """Code in the result stays as the model saw it, unless it repeats a secret of the request."""
    params = masker.json(trace.params)
    if trace.session_id:
        params = params | {"sessionId": masked_name(trace.session_id)}
    result = masker.json(trace.result) if trace.method in _ECHOING else trace.result
    error = trace.error and masker.text(trace.error)
    return structs.replace(trace, params=params, result=masker.quotes_in(result), error=masker.quotes_in(error))


def with_masked_result(trace: Trace) -> Trace:
    """For the disk, since a result may quote memory that an earlier release stored in clear."""
    is_keystroke = trace.is_context and not (trace.has_text or trace.params.get("query"))  # it quotes no such text
    return trace if is_keystroke else structs.replace(trace, result=Masker().json(trace.result))
