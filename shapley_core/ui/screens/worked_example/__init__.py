"""The parts of the Worked example screen."""
