"""The parts of the Drivers screen."""
