"""Base utilities for every other package: typed records, deterministic maths, random numbers, errors and files."""
