"""Spellforge: simulation, rendering, user interface and command line."""
