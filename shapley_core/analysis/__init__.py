"""Survey + Spec → Result: the base, checks, comparisons and priorities."""
