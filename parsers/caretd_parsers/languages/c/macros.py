"""Blanks the uses of the preprocessor that the grammars cannot read. No macro is expanded: its place and shape tell."""

from __future__ import annotations

import re

from caretd_parsers.syntax.conditionals import blank, mask_conditionals

_ARGUMENTS = rb"(?: *\((?:[^()\n]|\([^()\n]*\))*\))?"
_USE = rb"_*+[A-Z][A-Z0-9]*+_[A-Z0-9_]++\b" + _ARGUMENTS
_TYPE_AND_NAME = rb" +(?:const +)?+[a-zA-Z_][\w:<>,]*+[ *&]++[a-zA-Z_\n]"
_CONVENTIONS = (b"API", b"APIENTRY", b"CALL", b"CALLBACK", b"CDECL", b"PASCAL", b"RESTRICT")

# In each, group 1 is what goes. Each starts with a literal, which makes the search several times faster.
# class SHOP_EXPORT Shelf {
_ON_TYPES = [
    re.compile(word + rb" +(" + macro + rb")(?= +(?!final\b)[\w:]+ *(?:final\b|[:{\n]))")
    for word, macro in ((b"class", rb"_*+[A-Z][A-Z0-9_]++" + _ARGUMENTS), (b"struct", _USE))
]
# SHOP_API int count(void);
_LEADING = re.compile(rb"\n[ \t]*+(?:(?:static|extern|inline) +)*+(" + _USE + rb")(?=" + _TYPE_AND_NAME + rb")")
# Q_OBJECT, alone on its line and between statements
_ALONE = re.compile(
    rb"\n(?:(?<=[;{}/\n: ]\n)|[ \t]*+//.*+\n)[ \t]*+("
    + _USE
    + rb"(?:\n[ \t]*+"
    + _USE
    + rb")*)(?=\s*+\Z| *+(?://.*+)?\n\s*+[\w}/#\[])"
)
# container_of(member, struct shelf, field)
_TYPE_AS_ARGUMENT = re.compile(rb", (struct) \w+,")
# int count() const SHOP_NOEXCEPT; but not `if (full) SHOP_LOG(count);`
_TRAILING = re.compile(rb"\)(?: const)?+((?:\s++" + _USE + rb"){1,4}+)(?=\s*+[;{]|\s+override| = (?:0|default|delete))")
_HEADER = re.compile(rb"[ \t]*+(?!(?:if|else|for|while|return)\b)[\w~](?:operator=|[^=)])*+\Z")

# explicit SHOP_CONSTEXPR Shelf(); found by the end of its name
_SPECIFIER = re.compile(rb"_(?:API|CONSTEXPR\d*|EXPORT|INLINE|NODISCARD|NORETURN)(?= [a-zA-Z~])")
_CAPITALS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_MAX_LEAD_LENGTH = 120

# Patterns that are only worth a search when one of their words is there.
_RARE = {
    # int count GUARDED_BY(mutex);
    (b"GUARDED_BY", b"LOCKS_", b"LOCK_FUNCTION"): re.compile(
        rb" (?<!define )((?:[A-Z]+_)++(?:(?<=GUARDED_)BY|(?<=LOCKS_)(?:REQUIRED|EXCLUDED)|(?<=LOCK_)FUNCTION)"
        + _ARGUMENTS
        + rb")"
    ),
    # template <typename T, SHOP_ENABLE_IF(is_small<T>())>
    (b"ENABLE_IF", b"REQUIRES"): re.compile(
        rb"(,\s*+[A-Z_]+(?:(?<=ENABLE_IF)|(?<=REQUIRES))\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))(?=>)"
    ),
    # if SHOP_CONSTEXPR (small) {
    (b"_CONSTEXPR",): re.compile(rb" if ([A-Z]+_CONSTEXPR\d*)(?= \()"),
    # shelf.operator[](0), and typename T::size_type(0)
    (b".operator[",): re.compile(rb"(\.operator\[])(?=\()"),
    (b"typename ",): re.compile(rb"(typename) (?=\w+::\w+\((?![*&]))"),
    # SHOP_BEGIN_EXPORT, alone below a comment
    (b"_BEGIN_", b"_END_"): re.compile(rb"//[^\n]*+\n([A-Z]+_(?:BEGIN|END)_[A-Z]+)\n"),
    # DWORD WINAPI count(void);
    _CONVENTIONS: re.compile(
        rb"[ (*\n](?<!define )([A-Z][A-Z_]{3,}+(?:"
        + b"|".join(b"(?<=%s)" % each for each in _CONVENTIONS)
        + rb"))(?= ?[*\w])"
    ),
}

# int SHOP_CALLBACK(visit)(int count);
_AROUND_A_NAME = re.compile(rb"\((?<=[A-Z]\()\w++\)\(")
# SHOP_UNUSED(static int count(void)) {
_AROUND_A_HEADER = re.compile(rb"\n([A-Z_]++\()\w++[\w *]++(?<=\w)\([^()]*+\)(\)) ?[;{]")
# list_for_each(item, items) {
_LOOP = re.compile(rb"(\n[ \t]++)(\w*?(?i:for_?each)\w*+)(?= ?\(.*\)(?: \{)?\n)")

# The grammars end a definition at its first comment.
_LONG_DEFINITION = re.compile(rb"#[ \t]*define (?:[^\n]*+(?<=\\)\n)+[^\n]*")
_COMMENT = re.compile(rb"/\*.*?(?:\*/|\Z)", re.DOTALL)

# SHOP_BEGIN_NAMESPACE, which by custom opens the namespace `shop`
_OPENS_NAMESPACE = re.compile(rb"^([A-Z][A-Z0-9]*)_(?:BEGIN_NAMESPACE|NAMESPACE_BEGIN)$", re.MULTILINE)


def mask_macros(source: bytes) -> bytes:
    source = mask_conditionals(_with_namespaces(source) if b"NAMESPACE" in source else source)
    if b"each" in source or b"EACH" in source:
        source = _LOOP.sub(lambda found: found[1] + b"if".ljust(len(found[2])), source)
    masked = bytearray(source)
    rare = [noise for words, noise in _RARE.items() if any(word in source for word in words)]
    for noise in (*_ON_TYPES, _LEADING, _ALONE, _TYPE_AS_ARGUMENT, *rare):
        for found in noise.finditer(source):
            blank(masked, *found.span(1))
    for found in _TRAILING.finditer(source):
        if _HEADER.match(source, source.rfind(b"\n", 0, found.start()) + 1, found.start()):
            blank(masked, *found.span(1))
    for found in _SPECIFIER.finditer(source):
        before = source[max(0, found.start() - _MAX_LEAD_LENGTH) : found.start()].rpartition(b"\n")[2]
        if b"#" not in before:
            blank(masked, found.start() - len(before) + len(before.rstrip(_CAPITALS)), found.end())
    for found in _AROUND_A_HEADER.finditer(source):
        blank(masked, *found.span(1))
        blank(masked, *found.span(2))
    for found in _AROUND_A_NAME.finditer(source):
        before = source[max(0, found.start() - _MAX_LEAD_LENGTH) : found.start()]
        blank(masked, found.start() - len(before) + len(before.rstrip(_CAPITALS)), found.start())
    for definition in _LONG_DEFINITION.finditer(source):
        for comment in _COMMENT.finditer(source, *definition.span()):
            masked[comment.start() : comment.end()] = re.sub(rb"[^\\\n]", b" ", comment[0])
    return bytes(masked)


def _with_namespaces(source: bytes) -> bytes:
    """Unless the file opens that namespace itself, in which case the macro is for an inner one."""
    for opener, prefix in {found[0]: found[1] for found in _OPENS_NAMESPACE.finditer(source)}.items():
        header, closer = b"namespace " + prefix.lower() + b" {", opener.replace(b"BEGIN", b"END")
        opened, opens = re.subn(rb"(?m)^" + opener + rb"$", header.ljust(len(opener)), source)
        closed, closes = re.subn(rb"(?m)^" + closer + rb"$", b"}".ljust(len(closer)), opened)
        if opens == closes and b"\n" + header not in source[: source.find(b"\n" + opener)]:
            source = closed
    return source
