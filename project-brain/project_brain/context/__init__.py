"""Text that is pushed to an agent: the brief, and notes on the code that it touches."""
