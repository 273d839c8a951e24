"""The viewer: a snapshot of the brain, and the one HTML page that shows it."""
