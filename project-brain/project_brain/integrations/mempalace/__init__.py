"""MemPalace, the optional semantic memory.

`bridge` and `server` reach it, `client` says what its replies mean, and `mined_record` remembers
this clone's wing. `mining` and `semantic` are the jobs; reset's part is in `health`.
"""
