"""Coding agents: connecting them, disconnecting them, and how each one stands."""
