"""Measures `caretd check` and `caretd rename`."""
