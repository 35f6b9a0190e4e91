"""What a workspace's clients have said of the user's tools. It is kept, since an agent often starts with none of it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from caretd_index.libraries.variables import NAMES

_MAX_PATH_LENGTH = 200  # folders


class Environment(Struct, frozen=True):
    """The interpreter and environment variables by which libraries are found."""

    interpreter: str = ""  # the Python that the editor has chosen
    variables: Mapping[str, str] = {}
    remembered: Mapping[str, str] = {}  # from the clients of earlier servers

    @classmethod
    def load(cls, file: Path) -> Environment:
        try:
            saved = msgspec.json.decode(file.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return cls()
        return cls(saved.interpreter, {}, {**saved.remembered, **saved.variables})

    def save(self, file: Path) -> None:
        with suppress(OSError, UnicodeError):  # it still holds for as long as this server runs
            file.write_bytes(msgspec.json.encode(self))

    def with_variables(self, variables: Mapping[str, str]) -> Environment:
        """A client adds what it knows, and takes nothing away."""
        given = {name: value for name, value in variables.items() if name in NAMES and value}
        known = self.value("PATH").split(os.pathsep)
        new = [folder for folder in given.get("PATH", "").split(os.pathsep) if folder not in known]
        given["PATH"] = os.pathsep.join([*filter(None, new + known)][:_MAX_PATH_LENGTH])
        return structs.replace(self, variables={**self.variables, **given})

    def value(self, name: str) -> str:
        return self.variables.get(name) or self.remembered.get(name, "")

    def folders(self, name: str) -> list[Path]:
        """A relative one is left out: it would be the repository's to fill."""
        return [Path(folder) for folder in self.value(name).split(os.pathsep) if os.path.isabs(folder)]

    def program(self, name: str) -> Path | None:
        found = shutil.which(name, path=os.pathsep.join(map(str, self.folders("PATH"))))
        return Path(found) if found else None
