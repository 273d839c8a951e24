"""Convert the notes that people already have. `importer` is the way in."""
