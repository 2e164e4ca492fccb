"""One visitor's work, and what is computed from it."""
