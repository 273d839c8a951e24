"""Which notes bear on some code, and whether that code has changed under them."""
