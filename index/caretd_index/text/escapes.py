"""Colour codes and the other escape sequences of terminals."""

from __future__ import annotations

import re

COLOUR = re.compile(r"\x1b\[[0-9;]*m")

# `^[` is how `gh run view` and `cat -v` write the escape character.
ESCAPE = re.compile(r"(?:\x1b|\^\[)(?:\[[0-?]{0,40}[@-~]|\([AB0])|\x1b[\]_][^\x07\x1b\n]{0,300}(?:\x07|\x1b\\)|\x1b")
