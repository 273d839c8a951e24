"""The host's hook events. Prompts and tool calls go to `context/pipeline.py`; none may fail."""
