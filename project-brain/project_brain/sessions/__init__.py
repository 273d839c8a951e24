"""Conversations: their transcripts, checkpoints, and what each has been shown."""
