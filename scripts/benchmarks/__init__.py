"""Each module is a `scripts/bench` command; those starting with an underscore support them."""
