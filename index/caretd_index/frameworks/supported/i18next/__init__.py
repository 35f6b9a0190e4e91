from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_index.frameworks.rules import ANY, Argument, Entry
from caretd_index.frameworks.wiring import Framework, KeyFiles, Quoted
from caretd_parsers.model.terms import Referent

_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z]{2,4})*|translations?")
_HOOK = re.compile(r"""useTranslation\(\s*\[?\s*["']([\w./-]+)["'](?:[^)]*keyPrefix:\s*["']([\w.]+))?""")


def _with_namespace(path: str, key: str) -> str:
    """A file is a namespace, unless it is named after its language."""
    folder, _, stem = path.removesuffix(".json").rpartition("/")
    is_language = _LANGUAGE.fullmatch(stem) and not _LANGUAGE.fullmatch(folder.rpartition("/")[2])
    return key if is_language or stem.startswith("translation") else f"{stem}:{key}"


def _spellings(quoted: Quoted) -> Iterator[str]:
    """The nearest `useTranslation` above may give a namespace and a prefix."""
    document, stated = quoted.document, quoted.holder.option("ns") if quoted.holder else None
    hook = [None, *_HOOK.finditer(document.text, 0, document.offset(quoted.line, quoted.column))][-1]
    key = f"{hook[2]}.{quoted.text}" if hook and hook[2] else quoted.text
    namespace = stated.text if stated else hook[1] if hook else ""
    yield from (f"{namespace}:{key}", key) if namespace and ":" not in key else (key,)


FRAMEWORK = Framework(
    name="i18next",
    family="javascript",
    words="i18next i18n useTranslation",
    strings=(
        Argument(Referent.MESSAGE, "t exists", "i18next"),
        Argument(Referent.MESSAGE, "t $t", ANY),
        Entry(Referent.MESSAGE, "i18nKey"),
    ),
    keys=(
        KeyFiles(
            Referent.MESSAGE, r"(?:^|/)(?:locales?|i18n|translations|langs?)/.*\.json$", _with_namespace, _spellings
        ),
    ),
)
