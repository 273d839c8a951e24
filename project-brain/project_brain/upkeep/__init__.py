"""Seeing what a branch did to the brain, and keeping the brain small."""
