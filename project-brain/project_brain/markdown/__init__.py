"""Markdown and YAML syntax. Nothing here knows about a brain."""
