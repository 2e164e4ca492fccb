"""Exhibits laid out as slides: plain records, which PowerPoint and the preview both draw."""
