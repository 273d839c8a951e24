"""The host's hook events. Each `on_*` module answers one; none may block or fail."""
