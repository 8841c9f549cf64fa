"""The battle simulation: `step`, and a module for each of its stages."""
