"""Named blocks that are not a language's declarations: keys, resources, tables, targets, tests.

Each module's `read` gives a file's normalised tokens and its blocks. Only citations by name use
them: a range or a whole file of these kinds is still compared as text, and the code map skips them.
"""
