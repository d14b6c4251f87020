"""The comparing bench, which is the Compare page."""
