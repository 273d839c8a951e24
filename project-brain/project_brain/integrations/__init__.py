"""Outside systems, each in a module or package of its own."""
