"""Bytes to raw columns: formats, header layouts and rows."""
