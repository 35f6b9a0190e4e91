"""The environment variables that say where libraries are. Clients import this, so it stays light."""

from __future__ import annotations

import os

NAMES = """PATH VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION POETRY_CACHE_DIR POETRY_CONFIG_DIR
    POETRY_VIRTUALENVS_PATH WORKON_HOME GOROOT GOPATH GOMODCACHE CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN RUST_SRC_PATH
    JAVA_HOME GRADLE_USER_HOME CPATH SDKROOT GEM_HOME GEM_PATH""".split()  # noqa: SIM905


def own_variables() -> dict[str, str]:
    return {name: value for name in NAMES if (value := os.environ.get(name))}
