"""Finds the language folders, and the language of a file."""

from __future__ import annotations

import hashlib
import re
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from caretd_parsers.grammar.language import Language
from caretd_parsers.syntax.notebooks import is_notebook, language_of_script

_PACKAGE = Path(__file__).parent
_MAX_DATA_LENGTH = 512 << 10  # beyond it, a file is treated as any other that is not source code
_SHEBANG = re.compile(r"#!\s*(?:\S*/)?(?:env\s+(?:(?:-\S+|\w+=\S*)\s+)*)?([A-Za-z_-]+)")


@cache
def all_languages() -> tuple[Language, ...]:
    folders = sorted(path.parent.name for path in _PACKAGE.glob("languages/*/__init__.py"))
    languages = (import_module(f"caretd_parsers.languages.{folder}").LANGUAGE for folder in folders)
    return tuple(each for each in languages if not each.grammar.is_optional or find_spec(each.grammar.module))


def language_of(path: str, text: str = "") -> Language | None:
    """By the file's name, then its suffix, then its shebang line."""
    if is_notebook(path):
        return language_named(language_of_script(text))
    name = path.rpartition("/")[2]
    suffix = name[name.rfind(".") :].lower()
    if (rival := _by("telltales").get(suffix)) and re.search(rival.telltales[suffix], text):
        return rival
    both = name[name.rfind(".", 0, -len(suffix)) :].lower()  # as in `page.blade.php`
    found = _by("file_names").get(name) or _by("suffixes").get(both) or _by("suffixes").get(suffix)
    if found and found.is_data and len(text) > _MAX_DATA_LENGTH:
        return None
    if found is None and (shebang := _SHEBANG.match(text.partition("\n")[0])):
        return _by("interpreters").get(shebang[1])
    return found


def language_named(name: str) -> Language | None:
    """By our name for it, or by an editor's language id."""
    return _by_name().get(name.lower())


@cache
def manifest_endings() -> tuple[str, ...]:
    """How the paths end of all files that some language's import rules read."""
    return tuple(sorted({ending for language in all_languages() for ending in language.modules.manifests}))


@cache
def fingerprint() -> str:
    """Changes whenever the facts of an unchanged file might."""
    digest = hashlib.blake2b(digest_size=16)
    # The folders of installed packages have the versions in their names, and importlib.metadata takes 40 ms more.
    installed = {path.name for folder in sys.path if folder for path in Path(folder).glob("tree_sitter*-info")}
    digest.update(" ".join(sorted(installed)).encode())
    for path in sorted(_PACKAGE.rglob("*")):
        if path.suffix in (".py", ".scm"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


@cache
def _by(attribute: str) -> dict[str, Language]:
    return {key: language for language in all_languages() for key in getattr(language, attribute)}


@cache
def _by_name() -> dict[str, Language]:
    return _by("editor_ids") | {language.name: language for language in all_languages()}
