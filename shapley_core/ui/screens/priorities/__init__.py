"""The parts of the Priorities screen."""
