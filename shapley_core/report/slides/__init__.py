"""The parts of a PowerPoint deck. Lengths are in points until they are written."""
