"""The user interface: the widget toolkit and the screens built from it."""
