"""The Priorities screen."""
