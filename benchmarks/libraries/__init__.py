"""Calls and members into installed libraries. See docs/benchmarks.md."""
