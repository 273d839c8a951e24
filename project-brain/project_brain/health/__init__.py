"""Is the brain sound, and how to remove it: doctor, its score, and reset."""
