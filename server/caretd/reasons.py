"""The words for why a file is refused, skipped or doubtful."""

from __future__ import annotations

from caretd_index.vfs.reasons import Cause, Reason

_WORDS = {
    Cause.OUTSIDE: "outside the workspace",
    Cause.IGNORED: "ignored",
    Cause.DENIED: "on the deny list for secrets",
    Cause.LINK: "a symbolic link",
    Cause.NESTED: "a checkout of its own",
    Cause.RULES_UNREAD: "its ignore file {} is not read: {inner}",
    Cause.RULES_TOO_LARGE: "its ignore file {} is {inner}",
    Cause.NOT_A_FILE: "not a regular file",
    Cause.BAD_NAME: "its name is not valid Unicode",
    Cause.TOO_DEEP: "deeper than the limit of {} folders",
    Cause.TOO_MANY_FILES: "past the limit of {} files; list the rest in .caretdignore",
    Cause.HOME_FOLDER: "this folder is or holds your home folder; to index it all the same, create {} in it",
    Cause.GONE: "it is gone",
    Cause.BINARY: "binary, or UTF-16 without a byte order mark",
    Cause.TOO_LARGE: "larger than the limit of {}",
    Cause.LONG_LINE: "a line is longer than the limit of {} characters",
    Cause.MINIFIED: "minified",
    Cause.GENERATED: "generated",
    Cause.LARGE_GENERATED: "generated, and over {}",
    Cause.LARGE_DATA: "not source code, and over {}",
    Cause.LARGE_NOTEBOOK: "a notebook larger than the limit of {}",
    Cause.BAD_NOTEBOOK: "{}",
    Cause.BAD_ARCHIVE: "a damaged archive: {}",
    Cause.OPEN_AS_JSON: "the editor has this notebook open as JSON, not as cells",
    Cause.NOT_INDEXED: "not indexed",
    Cause.UNREADABLE: "unreadable: {}",
    Cause.PARSER_FAILED: "cannot be parsed: {}",
    Cause.INDEXER_FAILED: "cannot be indexed: {}",
    Cause.BROKEN_MANIFEST: "it does not parse, so imports are resolved without it: {}",
    Cause.GUESSED_ENCODING: "not UTF-8, so it is read as {}, which is a guess",
    Cause.LAGGING: "it keeps changing, so answers may lag behind it; .caretdignore can leave it out",
    Cause.TOO_LARGE_TO_SEARCH: "too large to search: the limit is {}",
    Cause.TOO_MANY_MATCHES: "only its first {} matches are listed",
    Cause.MODE: "the mode is now {}",
    Cause.SUBMODULE: "a submodule",
    Cause.FILTERED: "it cannot be compared without git's filter {}, which is never run",
    Cause.NOT_IN_CLONE: "a version is missing, since {}",
    Cause.MISFIT: "neither side of the diff matches the file as it is",
}


def in_words(reason: Reason) -> str:
    return _WORDS[reason.cause].format(reason.detail, inner=reason.inner and in_words(reason.inner))
