"""Notes on disk: their kinds, syntax, links, storage and catalog."""
