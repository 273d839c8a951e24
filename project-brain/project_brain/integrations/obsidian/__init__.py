"""Publish a brain in an Obsidian vault, which would not show a folder whose name starts with a dot."""
