"""A separate module, so that catching `GraphicsError` does not import OpenGL."""


class GraphicsError(Exception):
    """The machine lacks a graphics capability. The message suggests a fix, and is printed without a traceback."""
