"""The peer programs. Each runs in its own process and prints one JSON object."""
