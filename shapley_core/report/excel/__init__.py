"""Exhibits written to Excel sheets."""
