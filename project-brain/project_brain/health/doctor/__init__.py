"""Try each part of an installation for real, and say what is most worth doing next."""
