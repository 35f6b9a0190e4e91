"""The one place that decides which paths caretd may read, on disk or in a buffer."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from caretd_index.vfs.ignore import IgnoreRules, lines_as_git_reads
from caretd_index.vfs.opening import is_link
from caretd_index.vfs.reading import UnreadableError, decode, read_bytes
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.unwatched import UnwatchedFiles
from caretd_index.vfs.work_tree.checkout import Checkout

RULE_FILES = (".gitignore", ".caretdignore")
MAX_RULE_BYTES = 256 << 10

IGNORED, DENIED, LINK, NESTED = map(Reason, (Cause.IGNORED, Cause.DENIED, Cause.LINK, Cause.NESTED))

_SECRETS = IgnoreRules(
    """.env* *.env *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.gpg id_rsa* id_dsa* id_ecdsa*
    id_ed25519* .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dockercfg *.tfstate *.tfstate.*
    *.tfvars .ssh/ .aws/ .gnupg/ .kube/ .docker/ credentials !credentials/ credentials.json credentials.y*ml
    credentials.toml credentials.xml credentials.ini credentials.csv .secrets secrets.json secrets.y*ml secrets.toml
    secrets.ini client_secret*.json service[-_]account*.json""".split(),  # noqa: SIM905
    ignore_case=True,
)
_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__", ".mypy_cache", ".ruff_cache"})

# What to cut from the front of a path, what to put there, and the rules or why they cannot be read.
Layer = tuple[str, str, IgnoreRules | Reason]


class _InCheckout(NamedTuple):
    checkout: Checkout
    prefix: str  # the folder's path in it
    is_ignored: bool = False  # so that only tracked files count in it


class Gate:
    """The rules that refuse a path: denials, secrets and ignore files."""

    def __init__(self, root: Path, deny: Sequence[str] = ()) -> None:
        self.root, self.deny = root, deny
        self.unwatched = UnwatchedFiles()
        self._deny = IgnoreRules(deny)
        self._layers: dict[tuple[str, str], list[Layer]] = {}
        self._places: dict[str, _InCheckout] = {}  # by folder
        self._matched: dict[str, bool] = {}  # what git's rules would leave out, and whether it is tracked

    def refusal(self, path: str, is_folder: bool = False) -> Reason | None:
        """Why a relative path may not be read, if there is a reason."""
        parts = path.split("/")
        if {"", ".", ".."} & set(parts) or (os.sep != "/" and (os.sep in path or ":" in path)):
            return Reason(Cause.OUTSIDE)
        for depth in range(1, len(parts) + 1):
            step = "/".join(parts[:depth])
            if _leads_elsewhere(f"{self.root}/{step}"):
                return self.secrecy(step, False) or LINK
            if reason := self.refusal_of_entry(step, is_folder or depth < len(parts)):
                return reason
        return None

    def refusal_of_entry(self, path: str, is_folder: bool) -> Reason | None:
        """Like `refusal`, for what is no link and stands in a folder that has passed."""
        name = path.rpartition("/")[2]
        if reason := self.secrecy(path, is_folder):
            return reason
        if reason := IGNORED if name in _NEVER_SOURCE else self._gits_verdict(path, is_folder):
            return reason
        if is_folder and self._holds(path, "pyvenv.cfg"):
            return IGNORED
        return NESTED if is_folder and self._place_of(path).prefix and self._holds(path, ".git") else None

    def secrecy(self, path: str, is_folder: bool) -> Reason | None:
        """The rules that hold even for installed dependencies. No line of an ignore file can undo the deny lists."""
        if self.denies(path, is_folder):
            return DENIED
        return self._verdict(".caretdignore", path.rpartition("/")[0], path, is_folder)

    def is_secret(self, path: str) -> bool:
        """Whether no answer may even name the file, which need not exist nor lie in the workspace."""
        parts = path.split("/")
        is_inside = not {"", ".", ".."} & set(parts)
        for depth in range(1, len(parts) + 1):
            if (self.secrecy if is_inside else self.denies)(step := "/".join(parts[:depth]), depth < len(parts)):
                return True
            is_inside = is_inside and not _leads_elsewhere(f"{self.root}/{step}")
        return False

    def denies(self, path: str, is_folder: bool) -> bool:
        """The rules that hold even outside the workspace, where a path counts from its library's home."""
        return bool(_is_secret_name(path.rpartition("/")[2], is_folder) or self._deny.ignores(path, is_folder))

    def forget_rules(self, folder: str) -> None:
        """Read the ignore files in and under a folder again."""
        if not folder or any((rule_file, folder) in self._layers for rule_file in RULE_FILES):
            inside = f"{folder}/" if folder else ""
            self._layers = {key: layers for key, layers in self._layers.items() if not f"{key[1]}/".startswith(inside)}
            self._places = {key: at for key, at in self._places.copy().items() if not f"{key}/".startswith(inside)}
        self._places.pop(folder, None)
        if not folder:
            self._matched = {}

    def retracked(self) -> set[str]:
        """The paths whose verdict has changed with git's index."""
        return {path for path, was in self._matched.copy().items() if was != self._is_tracked(path)}

    def _holds(self, folder: str, name: str) -> bool:
        """A folder that is refused for this is not watched, and yet must come back when the entry goes."""
        if is_there := os.path.lexists(entry := f"{self.root}/{folder}/{name}"):
            self.unwatched.note(Path(entry), folder, os.path.lexists)
        return is_there

    def _gits_verdict(self, path: str, is_folder: bool) -> Reason | None:
        folder = path.rpartition("/")[0]
        reason = IGNORED if self._place_of(folder).is_ignored else self._verdict(".gitignore", folder, path, is_folder)
        if reason != IGNORED:
            return reason
        is_tracked = self._matched[path] = self._is_tracked(path)
        return None if is_tracked else IGNORED

    def _is_tracked(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        place = self._place_of(folder)
        return place.checkout.tracks(place.prefix + name)

    def _place_of(self, folder: str) -> _InCheckout:
        if (place := self._places.get(folder)) is None:
            place = self._places[folder] = self._find_place(folder)
        return place

    def _find_place(self, folder: str) -> _InCheckout:
        if not folder:
            checkout = Checkout.around(self.root, self.unwatched)
            return _InCheckout(checkout, checkout.prefix_of(self.root))
        outer, _, name = folder.rpartition("/")
        checkout, prefix, is_ignored = self._place_of(outer)
        if checkout.has_submodule(prefix + name):
            return _InCheckout(Checkout(self.root / folder, self.unwatched), "")
        is_ignored = is_ignored or self._verdict(".gitignore", outer, folder, True) == IGNORED
        return _InCheckout(checkout, f"{prefix}{name}/", is_ignored)

    def _verdict(self, rule_file: str, folder: str, path: str, is_folder: bool) -> Reason | None:
        for cut, put, rules in self._layers_of(rule_file, folder):
            if isinstance(rules, Reason):
                return rules
            if (verdict := rules.ignores(put + path[len(cut) :], is_folder)) is not None:
                return IGNORED if verdict else None
        return None

    def _layers_of(self, rule_file: str, folder: str) -> list[Layer]:
        """The nearest first."""
        layers = self._layers.get((rule_file, folder))
        if layers is None:
            own = (f"{folder}/" if folder else "", "", _rules_in(self.root / folder / rule_file))
            if rule_file == ".gitignore" and not (folder and self._place_of(folder).prefix):  # a submodule starts anew
                gits = _gits_outer_layers(self.root / folder, self._place_of(folder).checkout, self.unwatched)
                outer = [(own[0], put, rules) for _, put, rules in gits]
            else:
                outer = self._layers_of(rule_file, folder.rpartition("/")[0]) if folder else []
            layers = self._layers[rule_file, folder] = [layer for layer in (own, *outer) if layer[2]]
        return layers


@lru_cache(maxsize=256)  # each request asks about the same few
def _is_secret_name(name: str, is_folder: bool) -> bool | None:
    return _SECRETS.ignores(name, is_folder)


def _leads_elsewhere(path: str) -> bool:
    try:
        return is_link(os.lstat(path))
    except (OSError, ValueError):
        return False


def _gits_outer_layers(folder: Path, checkout: Checkout, unwatched: UnwatchedFiles) -> Iterator[Layer]:
    """Those that hold in a folder besides its own."""

    def layer(base: Path, file: Path) -> Layer:
        return "", "".join(f"{part}/" for part in folder.relative_to(base).parts), _rules_in(unwatched.note(file))

    yield from (layer(outer, outer / ".gitignore") for outer in folder.parents if outer.is_relative_to(checkout.top))
    yield from (layer(checkout.top, file) for file in checkout.rule_files())


def _rules_in(file: Path) -> IgnoreRules | Reason:
    """Rules that cannot be read may have hidden anything, so their reason refuses all that they govern."""
    if not os.path.isfile(file) or (file.name == ".gitignore" and os.path.islink(file)):  # as in git
        return IgnoreRules(())
    try:
        data = read_bytes(file, MAX_RULE_BYTES)
        if file.name != ".caretdignore":
            return IgnoreRules(lines_as_git_reads(data))
        if "\N{SYMBOL FOR NULL}" in (text := decode(data)[0]):  # a line in UTF-16 after others that are not
            raise UnreadableError(Cause.BINARY)
        return IgnoreRules(text.split("\n"))
    except FileNotFoundError:
        return IgnoreRules(())
    except UnreadableError as error:
        cause = Cause.RULES_TOO_LARGE if error.reason.cause is Cause.TOO_LARGE else Cause.RULES_UNREAD
        return Reason(cause, file.name, error.reason)
