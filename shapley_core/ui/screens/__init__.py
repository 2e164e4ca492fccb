"""The parts of each screen. The scripts in pages/ put them together."""
