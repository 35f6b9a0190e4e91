"""Vectors for chunks: made by worker processes, cached by content, and searched in the catalogue."""
