"""The configuration as its files stand now. A bad file counts as its last good text, and spoils no other file."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from caretd.config.denials import EVERYTHING, meant_denials
from caretd.config.files import ConfigError, config_files, laid_over, text_in
from caretd.config.settings import Config, SemanticSettings
from caretd.places import CONFIG_NAME, user_config_file
from caretd_index.vfs.reading import FileMetadata, metadata_of


class LiveConfig:
    """A workspace's configuration, reloaded when its files change."""

    def __init__(self, root: Path) -> None:
        self.config = Config()
        self.error = ""
        self.listeners: list[Callable[[str], None]] = []  # told of each new error
        self._root = root
        self._watched = (user_config_file(), root / CONFIG_NAME)
        self._all_metadata: list[FileMetadata | None] | None = None
        self._good_texts: dict[bool, str] = {}  # by whether the file is trusted
        self.reload()

    def reload(self) -> None:
        """Costs two `stat` calls when nothing changed, so every request does it."""
        all_metadata = [metadata_of(file, follow_links=True) for file in self._watched]
        if all_metadata == self._all_metadata:
            return
        self._all_metadata = (
            None if any(metadata and metadata.is_recent() for metadata in all_metadata) else all_metadata
        )
        config, errors = Config(), []
        for file, is_trusted in config_files(self._root):
            text = None
            try:
                text = text_in(file)
                config = laid_over(config, text, is_trusted=is_trusted)
                self._good_texts[is_trusted] = text
            except ConfigError as error:
                config, outcome = self._without(config, text, is_trusted)
                errors.append(f"{file}: {error} ({outcome})")
        known, self.error = self.error, "; ".join(errors)
        if config != self.config:
            self.config = config
        if self.error and self.error != known:
            for listener in self.listeners:
                listener(self.error)

    def status(self) -> dict[str, str]:
        return {"state": "error", "error": self.error} if self.error else {"state": "ok"}

    def _without(self, base: Config, bad_text: str | None, is_trusted: bool) -> tuple[Config, str]:
        """The configuration that stands in for a bad file, and what to tell the user. `None` could not be read."""
        config, outcome = base, "the file is not in use"
        if good_text := self._good_texts.get(is_trusted):
            with suppress(ConfigError):  # it may build on a mode that the user's file has lost since
                config, outcome = laid_over(base, good_text, is_trusted=is_trusted), "its last good text stays in use"
        elif is_trusted and good_text is None:  # it may have meant to forbid the model's download, or keeping turns
            config = replace(base, semantic=SemanticSettings(enabled=False), remember_turns=False)
        denied = [EVERYTHING] if bad_text is None else meant_denials(bad_text)
        if denied == [EVERYTHING]:
            outcome += "; no file is read meanwhile, since it may deny any"
        elif denied:
            outcome += "; what it seems to `deny` is not read meanwhile"
        return replace(config, deny=tuple(dict.fromkeys([*config.deny, *denied]))), outcome
