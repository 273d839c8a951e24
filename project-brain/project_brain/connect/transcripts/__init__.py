"""The transcripts that agent clients write: finding, reading and mirroring them."""
