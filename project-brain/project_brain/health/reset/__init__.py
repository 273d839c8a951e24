"""Delete a brain. `plan` decides what goes and what stays; `carry_out` does that and no more."""
