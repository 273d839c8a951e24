"""The code map: a repository drawn from its source, with no model."""
