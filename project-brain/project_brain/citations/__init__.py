"""Pin a citation to the code as it is, and tell later whether that code has changed."""
