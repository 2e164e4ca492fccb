"""The Drivers screen."""
