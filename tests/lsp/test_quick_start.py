"""The server's start leaves out work that it does not need, and what was put off still works."""

import subprocess
import sys

PROGRAM = """
import gc, sys
from caretd.lsp.quick_start import quick_imports

with quick_imports():
    import caretd.lsp.running
import attrs
from lsprotocol import types

assert gc.isenabled()
assert not {"lancedb", "pyarrow", "tiktoken", "requests", "jsonschema", "mcp", "rich"} & sys.modules.keys()
assert not attrs.has(types.ResponseError)
assert attrs.asdict(types.ResponseError(1, message="no")) == {"code": 1, "message": "no", "data": None}
assert types.ResponseError(2, "no") == types.ResponseError(2, "no")
assert not attrs.has(types.Position)
"""


def test_the_types_of_lsprotocol_are_built_when_they_are_used():
    result = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
