"""A design's verdict as text, as marked pictures and as a page."""
