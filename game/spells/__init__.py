"""The spell language: parses a wand to a tree, compiles it to bytecode, and executes it to produce volleys."""
