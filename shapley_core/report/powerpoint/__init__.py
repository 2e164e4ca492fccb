"""PowerPoint files: reading a template's design, and writing slides into it."""
