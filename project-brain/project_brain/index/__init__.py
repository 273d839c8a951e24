"""The catalog: a rebuildable SQLite index of the notes, its queries, and the cache."""
