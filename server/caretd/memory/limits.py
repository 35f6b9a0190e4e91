"""How much a session may hold, and for how long. Lengths are in characters."""

from __future__ import annotations

from caretd.memory.errors import RefusedError

MAX_NAME_LENGTH = 256  # of a session, a key or a source
MAX_VALUE_LENGTH = 4_000
MAX_SUMMARY_LENGTH = 8_000
MAX_TURN_LENGTH = 1_000_000
MAX_KEPT_TURN_LENGTH = 8_000  # a longer one is trimmed
HIGHEST_PRIORITY = 1_000_000

MAX_PERMANENT_FACTS = 2_000
MAX_FACTS = 200  # of those that are observed or have a TTL
MAX_TURNS = 500
MAX_POINTS = 200
MAX_ENTITIES = 400

VERBATIM_TURNS = 5
SUMMARY_TOKENS = 300
TURNS_IN_A_FOLD = 5

DAY = 86_400
SESSION_LIFE = 30 * DAY  # of its history and observations, from its last write
MAX_TTL = 3650 * DAY
OBSERVATION_LIFE = 600
SIGHTINGS_TO_CONFIRM = 3


def check_name(field: str, name: str) -> None:
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.strip():
        raise RefusedError(f"{field}: must have 1 to {MAX_NAME_LENGTH} characters, not all blank; it has {len(name):,}")
    if storable(name) != name:
        raise RefusedError(f"{field}: must be Unicode text, and it holds half of a surrogate pair")


def check_length(field: str, text: str, longest: int) -> None:
    if len(text) > longest:
        raise RefusedError(f"{field}: may have at most {longest:,} characters; it has {len(text):,}")


def storable(text: str) -> str:
    """A client that cuts UTF-16 text can leave half a character, which UTF-8 cannot hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
