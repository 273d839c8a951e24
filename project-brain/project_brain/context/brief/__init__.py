"""The brief: what an agent should know before it starts, most important first."""
