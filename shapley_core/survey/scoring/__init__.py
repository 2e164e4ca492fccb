"""Raw answers to scores: parse them, propose readings, and choose one or ask."""
