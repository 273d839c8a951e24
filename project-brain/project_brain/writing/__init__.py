"""Every write to a brain: add, edit, update, move, hand off, confirm and restore."""
