"""Groups and waves side by side: comparisons, trends and gaps."""
