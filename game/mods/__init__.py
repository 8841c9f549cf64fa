"""Mod selection, validation and JSON Schemas."""
