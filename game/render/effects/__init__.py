"""Data-driven visual effects, started by battle events or from code."""
