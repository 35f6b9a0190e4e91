"""VS Code's profiles. Each has its own MCP servers, unless it is set to use those of the default profile."""

from __future__ import annotations

from pathlib import Path, PurePosixPath

from caretd.setup.steps import SetupError, settings_in


def profile_folders(user_folder: Path) -> list[Path]:
    """Those with their own servers, besides the default profile."""
    state = user_folder / "globalStorage" / "storage.json"
    try:
        profiles = settings_in(state).get("userDataProfiles", [])
        locations = [each["location"] for each in profiles if not (each.get("useDefaultFlags") or {}).get("mcp")]
        # Early releases stored a URI in place of the folder's name.
        names = [each if isinstance(each, str) else PurePosixPath(each["path"]).name for each in locations]
    except (TypeError, KeyError, AttributeError):
        raise SetupError(f"{state}: `userDataProfiles` is not a list of profiles") from None
    return [user_folder / "profiles" / name for name in names]
