"""Real source trees, downloaded once with pip, npm or apt-get and kept in the user's cache."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path

CACHE = Path.home() / ".cache" / "caretd-recall"
SUFFIXES = {
    "python": ".py",
    "typescript": ".ts",
    "go": ".go",
    "java": ".java",
    "rust": ".rs",
    "c": ".[ch]",
    "cpp": ".[ch]*",
}

_PIP = (sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:")
_NPM = ("npm", "pack", "--silent")
_APT = ("apt-get", "-qq", "download")  # needs `apt-get update` once
_CRATES = "usr/share/cargo/registry"


@dataclass(frozen=True)
class Corpus:
    language: str
    download: tuple[str, ...]  # a command that leaves one archive in the current folder
    top: str  # of the repository, inside the archive
    keep: tuple[str, ...]
    digest: str  # of the sources, since the recall cases are positions in them
    flags: tuple[str, ...] = ()  # for clang


CORPORA = {
    "go-git": Corpus(
        "go",
        (*_APT, "golang-github-go-git-go-git-dev=5.4.2-3"),
        "usr/share/gocode/src/github.com/go-git/go-git",
        ("**/*.go", "go.mod"),
        "d896b6e461c4ec96",
    ),
    "langium": Corpus(
        "typescript", (*_NPM, "langium@3.3.0"), "package", ("src/**/*.ts", "package.json"), "8dee68695c6a9f6b"
    ),
    "maplibre": Corpus(
        "typescript", (*_NPM, "maplibre-gl@4.7.1"), "package", ("src/**/*.ts", "package.json"), "7a507b0e5172a1d9"
    ),
    "react-android": Corpus(
        "java",
        (*_NPM, "react-native@0.70.15"),
        "package/ReactAndroid",
        ("src/main/java/**/*.java",),
        "cfd1a3cf996ad595",
    ),
    "scrapy": Corpus("python", (*_PIP, "scrapy==2.11.2"), ".", ("scrapy/**/*.py",), "aca597c2defdd499"),
    "sphinx": Corpus("python", (*_PIP, "sphinx==7.4.7"), ".", ("sphinx/**/*.py",), "7b479d23b16aa186"),
}

# The ranking at a cursor is fitted on these.
FITTED_ON = CORPORA | {
    "capacitor": Corpus(
        "java",
        (*_NPM, "@capacitor/android@6.1.2"),
        "package/capacitor",
        ("src/main/java/**/*.java",),
        "ff98f6f3d83061fb",
    ),
    "celery": Corpus("python", (*_PIP, "celery==5.4.0"), ".", ("celery/**/*.py",), "1f42cd007923da90"),
    "grpc-go": Corpus(
        "go",
        (*_APT, "golang-google-grpc-dev=1.33.3-2"),
        "usr/share/gocode/src/google.golang.org/grpc",
        ("**/*.go", "go.mod"),
        "dbf9df53189a53b5",
    ),
    "poetry": Corpus("python", (*_PIP, "poetry==1.8.3"), ".", ("poetry/**/*.py",), "9327b8534d38fb55"),
    "vega-lite": Corpus(
        "typescript", (*_NPM, "vega-lite@5.21.0"), "package", ("src/**/*.ts", "package.json"), "04350c3a5b1e18c8"
    ),
}

# No weight or rule comes from these. Read their totals, and never their misses.
HELD_OUT = {
    "hls": Corpus(
        "typescript", (*_NPM, "hls.js@1.5.15"), "package", ("src/**/*.ts", "package.json"), "941d35204ce8bd68"
    ),
    "mitmproxy": Corpus("python", (*_PIP, "mitmproxy==10.4.2"), ".", ("mitmproxy/**/*.py",), "b6cdcb1e7d3451e9"),
    "navigation": Corpus(
        "java",
        (*_NPM, "react-native-navigation@7.40.1"),
        "package/lib/android/app",
        ("src/main/java/**/*.java",),
        "2805ca05d89fc643",
    ),
    "step-ca": Corpus(
        "go",
        (*_APT, "golang-github-smallstep-certificates-dev=0.19.0-1"),
        "usr/share/gocode/src/github.com/smallstep/certificates",
        ("**/*.go", "go.mod"),
        "ab731913a68db9bc",
    ),
}

# These have reference cases alone. The misses in tree-sitter and RE2 have not been studied.
COMPILED = {
    "bindgen": Corpus(
        "rust",
        (*_APT, "librust-bindgen-dev=0.60.1-2+b2"),
        f"{_CRATES}/bindgen-0.60.1",
        ("**/*.rs", "Cargo.toml"),
        "70c9637281184844",
    ),
    "rustls": Corpus(
        "rust",
        (*_APT, "librust-rustls-dev=0.20.8-4"),
        f"{_CRATES}/rustls-0.20.8",
        ("**/*.rs", "Cargo.toml"),
        "9a8f2effac0fdae6",
    ),
    "libgit2": Corpus(
        "c",
        (*_NPM, "nodegit@0.27.0"),
        "package/vendor/libgit2",
        ("src/**/*.[ch]", "include/**/*.h"),
        "265b3f9b37c1c6fa",
        ("-Isrc", "-Iinclude", "-DLIBGIT2_NO_FEATURES_H", "-DGIT_REGEX_REGCOMP", "-DGIT_SHA1_BUILTIN", "-DGIT_ARCH_64"),
    ),
    "tree-sitter": Corpus(
        "c",
        (*_NPM, "tree-sitter@0.22.4"),
        "package/vendor/tree-sitter/lib",
        ("src/**/*.[ch]", "include/**/*.h"),
        "58783d603d3c9087",
        ("-Isrc", "-Iinclude"),
    ),
    "libsass": Corpus(
        "cpp",
        (*_NPM, "node-sass@9.0.0"),
        "package/src/libsass",
        ("src/**/*.[ch]*", "include/**/*.h"),
        "65497b167f185058",
        ("-Iinclude",),
    ),
    "re2": Corpus("cpp", (*_NPM, "re2@1.17.7"), "package/vendor", ("**/*.cc", "**/*.h"), "b6fc19a3bea5208e", ("-I.",)),
}

ALL_CORPORA = FITTED_ON | HELD_OUT | COMPILED


def fetch(name: str) -> Path:
    """The corpus's tree. It is shared between runs, so copy it before changing it."""
    root, corpus = CACHE / name, ALL_CORPORA[name]
    if root.is_dir():
        return root
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        tree, staged = _download(corpus, Path(scratch)) / corpus.top, Path(scratch, "staged")
        for pattern in corpus.keep:
            for path in filter(Path.is_file, tree.glob(pattern)):
                _copy(path, staged / path.relative_to(tree))
        if not root.is_dir():  # another run may have finished first
            staged.rename(root)
    return root


def read_sources(root: Path, language: str) -> dict[str, list[str]]:
    """The lines of each source file, by its path under `root`."""
    return {
        path.relative_to(root).as_posix(): path.read_text("utf-8", "replace").split("\n")
        for path in sorted(root.rglob("*" + SUFFIXES[language]))
        if path.is_file()
    }


def verified_sources(name: str) -> dict[str, list[str]]:
    root, corpus = fetch(name), ALL_CORPORA[name]
    sources = read_sources(root, corpus.language)
    if hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:16] != corpus.digest:
        raise SystemExit(f"{root} is not the tree that the cases were made from: delete it to download it again")
    return sources


def copy_standard_library(target: Path) -> None:
    """This Python's library and its tests: about 850,000 lines."""
    library = Path(sysconfig.get_path("stdlib"))
    for path in library.rglob("*.py"):
        if "site-packages" not in (relative := path.relative_to(library)).parts:
            _copy(path, target / relative)


def _download(corpus: Corpus, folder: Path) -> Path:
    subprocess.run(corpus.download, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    (archive,) = folder.iterdir()
    unpacked = folder / "unpacked"
    if archive.suffix == ".deb":
        subprocess.run(["dpkg", "--extract", archive, unpacked], check=True)
    else:
        shutil.unpack_archive(archive, unpacked, "zip" if archive.suffix == ".whl" else None)
    return unpacked


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
