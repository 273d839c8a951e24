"""Coding agents: connecting them, disconnecting them, and how each one stands."""

from project_brain.connect.agents.inspecting import status

__all__ = ["status"]
