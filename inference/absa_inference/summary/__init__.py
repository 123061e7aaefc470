"""Group mentions into topics, count them by polarity, and report the result."""
