"""What a user wants done with a brain: write to it, be briefed by it, recall from it."""
