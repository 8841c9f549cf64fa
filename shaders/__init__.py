"""GLSL sources, loaded through `importlib.resources`."""
