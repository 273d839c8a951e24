"""What a line of shell does, as far as can be told without running it. Start at `line.py`."""
