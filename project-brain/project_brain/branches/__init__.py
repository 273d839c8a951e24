"""Memory across git branches: whose handoff it is, what has merged, rival decisions."""
