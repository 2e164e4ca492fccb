"""The words for who differs, what moved and why."""
