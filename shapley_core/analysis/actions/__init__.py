"""What to do about the drivers: priorities, what-if, and penalty and reward."""
