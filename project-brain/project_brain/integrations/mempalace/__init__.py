"""MemPalace, the optional semantic memory.

`bridge` and `server` reach it, `palace` says what its replies mean, and `ledger` remembers this
clone's wing. `mining` and `semantic` are the jobs; reset's part is in `health`.
"""
