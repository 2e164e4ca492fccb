"""Brand grids: finding one, changing it, and what to ask before it is analysed."""
