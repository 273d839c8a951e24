"""Coding agents: connecting them, disconnecting them, and how each one stands."""

from project_brain.integrations.setup.setup_status import status

__all__ = ["status"]
