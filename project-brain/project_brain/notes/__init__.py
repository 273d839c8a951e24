"""A brain on disk: kinds of note, their names, the scan, and where state is kept."""
