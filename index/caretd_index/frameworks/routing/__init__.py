"""Reads an application's routes, and matches requests against them."""
