"""The immediate-mode widget toolkit. It does not depend on any screen."""
