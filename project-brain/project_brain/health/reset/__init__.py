"""Delete a brain. `plan` decides what goes and what stays; `deletion` does that and no more."""
