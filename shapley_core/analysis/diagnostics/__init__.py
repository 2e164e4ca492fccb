"""How far the shares can be trusted: checks, robustness and dominance."""
