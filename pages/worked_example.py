"""The Worked_example screen."""
