"""What the parsing workers run. Facts travel as msgpack, which is several times quicker than pickle."""

from __future__ import annotations

import gc
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from caretd_index.indexing.analysis import postings_of
from caretd_index.indexing.document import Document
from caretd_index.indexing.loading.saved_document import pack_facts, pack_text, unpack_text
from caretd_index.libraries.archives import read_member, split_archive
from caretd_index.storage.records import FileAnalysis, PackedFacts, compress
from caretd_index.vfs.reading import UnreadableError, check_lines, read_text
from caretd_index.vfs.saved_text import SavedText, read_saved_text
from caretd_index.vfs.secrets.masking import mask_plain_text, parse_masked
from caretd_parsers import Language, language_named, language_of, parse, reparse
from caretd_parsers.model.facts import FileFacts, Import
from caretd_parsers.syntax.tokens import Token, tokens_of

_SAVED = msgspec.msgpack.Decoder(tuple[str, FileFacts])
_IMPORTS = msgspec.msgpack.Decoder(tuple[Import, ...])
_MAX_BASES = 3
_bases: dict[int, tuple[str, FileFacts]] = {}


def warm_up(language: str) -> None:
    mask_plain_text("0123456789" * 4)
    parse(language_named(language), "")
    gc.freeze()


class ReadFile(NamedTuple):
    """A saved file as a worker has read it, with its text compressed."""

    saved: SavedText  # without its text
    packed_text: bytes = b""
    length: int = 0


def read_files(root: str, paths: Sequence[str]) -> list[ReadFile]:
    texts = (read_saved_text(root, path) for path in paths)
    return [ReadFile(saved._replace(text=""), pack_text(saved.text), len(saved.text)) for saved in texts]


class EarlierVersion(NamedTuple):
    """A version of a file whose unchanged declarations need not be parsed again."""

    packed_text: bytes
    facts: PackedFacts


def analyse_texts(texts: Sequence[tuple[str, bytes, EarlierVersion | None]]) -> list[FileAnalysis]:
    """For each path and packed text."""
    return [_analyse(path, unpack_text(packed), earlier) for path, packed, earlier in texts]


def parse_file(path: str, text: str, earlier: EarlierVersion | None = None) -> tuple[str, FileFacts]:
    """The text with its secrets masked, and the facts of that."""
    language = language_of(path, text)
    return parse_masked(path, text, partial(_reparse, language, earlier) if earlier else partial(parse, language))


def _analyse(path: str, text: str, earlier: EarlierVersion | None = None) -> FileAnalysis:
    text, facts = parse_file(path, text, earlier)
    document = Document(path, text, facts)
    return FileAnalysis(pack_facts(document), compress(postings_of(text, document.facts).tobytes()))


def _reparse(language: Language | None, earlier: EarlierVersion, text: str) -> FileFacts:
    """The result is stored by its content, and a reparse equals a parse only where the code is valid."""
    base = earlier.facts.unpacked()
    if base.has_errors or (facts := reparse(language, unpack_text(earlier.packed_text), base, text)).has_errors:
        return parse(language, text)
    return replace(facts, occurrences=facts.occurrences.compacted(), masks=())


def parse_texts(saved: Mapping[str, EarlierVersion | None], texts: Sequence[tuple[str, str]]) -> list[bytes]:
    """The encoded result of `parse_file` for each path and text."""
    return [msgspec.msgpack.encode(parse_file(path, text, saved.get(path))) for path, text in texts]


def tokenise_texts(texts: Sequence[tuple[str, str]]) -> list[list[Token]]:
    return [tokens_of(language_of(path, text), text) for path, text in texts]


def parse_libraries(files: Sequence[str]) -> list[bytes]:
    """The encoded text and facts of each, or nothing for one that cannot be read."""
    return [_parse_library(file) for file in files]


def _parse_library(file: str) -> bytes:
    archive, member = split_archive(file)
    try:
        text = read_member(archive, member) if member else read_text(file)
        check_lines(text)
    except (FileNotFoundError, UnreadableError):
        return b""
    return msgspec.msgpack.encode(parse_file(file, text))


def parse_buffer(path: str, language: str, text: str, base: int, saved: bytes = b"") -> bytes | None:
    """The encoded facts, which say what to mask in the text.

    `base` numbers the saved file, or is 0 without one. None asks for `saved`, which encodes its text and facts.
    """
    if saved:
        _bases[base] = _SAVED.decode(saved)
        while len(_bases) > _MAX_BASES:
            del _bases[next(iter(_bases))]
    if base and base not in _bases:
        return None
    rules = language_named(language)
    _, facts = parse_masked(path, text, partial(reparse, rules, *_bases[base]) if base else partial(parse, rules))
    return msgspec.msgpack.encode(facts)


def parse_fragment(path: str, language: str, text: str, imports: bytes) -> bytes:
    """The encoded facts of one declaration's text. `imports` encodes those of its file."""
    _, facts = parse_masked(path, text, partial(parse, language_named(language), imports=_IMPORTS.decode(imports)))
    return msgspec.msgpack.encode(facts)
