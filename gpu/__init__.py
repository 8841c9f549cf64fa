"""The OpenGL renderer. This package does not depend on `game`."""
