"""The memory's file, and the workspace that it belongs to."""
