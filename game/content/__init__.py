"""Content definitions loaded from JSON, and the numpy tables that they compile to."""
