"""The host's hook events. Start at `dispatch.py`; none may fail."""
