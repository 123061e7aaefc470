"""Score runs on test sets."""
