"""Builds draw lists from the state and events of a battle. This package never modifies the state."""
