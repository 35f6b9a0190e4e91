"""To the grammar, a macro's input is only tokens. Where that is plain items, the macro is closed before them."""

from __future__ import annotations

import re

from caretd_parsers.syntax.conditionals import blank

_KNOWN = rb"(?:cfg_(?!if!|select!)\w+|if_\w+|feature|lazy_static|pin_project|thread_local)! \{"
_ITEM = rb"(?:\s++(?://|#\[).*+)*+\s++(?:pub\S* )?(?:fn \w+[(<]|impl\b|(?:enum|struct|trait) \w+(?:[;(<]| \{))"
# Inside a function, one that is not known more likely quotes its items.
_WRAPPER = re.compile(rb"\n( *+)(?:(" + _KNOWN + rb")|(?<=\n)[\w:]++! \{(?=" + _ITEM + rb"))(?=\n)")


def mask_wrappers(source: bytes) -> bytes:
    if b"! {\n" not in source:
        return source
    masked = bytearray(source)
    for wrapper in _WRAPPER.finditer(source):
        closer = b"\n" + wrapper[1] + b"}"
        end = source.find(closer, wrapper.end())
        if end < 0:
            break
        items = masked[wrapper.end() : end]
        if b"$" not in items and (wrapper[2] or items.endswith((b";", b"}"))):  # `$` is in another macro's definition
            masked[wrapper.end() - 2 : end] = b"{}" + items.replace(b"static ref ", b"static     ")
            blank(masked, end, end + len(closer))
    return bytes(masked)
