"""The words for what to do: priorities, what-if, and penalty and reward."""
