"""HTML pages and terminal tables, in which users' text stays text."""
