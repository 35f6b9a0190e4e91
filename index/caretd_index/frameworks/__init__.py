"""What frameworks wire together by strings, templates and conventions. `Application` is the way in."""
