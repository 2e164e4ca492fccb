"""The user's changes to a survey: recodes, groups, filters, grids and waves."""
