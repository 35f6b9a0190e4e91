"""Finds the secrets in a text, and masks them."""
