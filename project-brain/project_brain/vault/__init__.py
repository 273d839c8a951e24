"""The personal vault: notes that follow a person from project to project."""
