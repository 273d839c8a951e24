"""Convert the notes that people already have. `job` is the way in."""
