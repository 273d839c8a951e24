"""Is the brain sound, and how to remove it: lint, doctor and reset."""
