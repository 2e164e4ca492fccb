"""What wordings mean, from one data file per language."""
