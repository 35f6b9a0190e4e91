"""File events, from the system or by polling."""
