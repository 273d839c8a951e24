"""Lint's rules, one module a subject.

`header` and `text` read one note alone, so their findings are cached. The rest take an `Inspection`.
An error is certainly a fault; anything that could be deliberate is a warning at most.
"""
