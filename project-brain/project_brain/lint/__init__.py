"""Find and fix what is malformed in a brain. `linter` is the way in."""
