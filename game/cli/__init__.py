"""The `spellforge` program: one module per command."""
