"""Content, patterns, effects, sounds, fonts and locales, read through importlib.resources."""
