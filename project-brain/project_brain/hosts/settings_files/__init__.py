"""Read and splice one part of a file that is someone else's, leaving every other byte alone."""
