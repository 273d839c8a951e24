"""Find, read, mirror and search the transcripts that agent clients write."""
