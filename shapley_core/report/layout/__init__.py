"""Where things go and how they look, the same on a screen and on a slide."""
