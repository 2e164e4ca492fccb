"""What every layer uses: words, limits, notes, progress and records."""
