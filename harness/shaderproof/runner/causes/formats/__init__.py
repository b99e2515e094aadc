"""Compares two versions of a file. Each module handles one format, and omits what cannot affect an image."""
