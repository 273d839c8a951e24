"""The optional git hooks: installing them, and what each does."""
