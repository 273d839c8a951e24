"""Full-text search over a brain's notes."""
