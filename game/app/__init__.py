"""The window, the input and the main loop."""
