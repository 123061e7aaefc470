"""From shard rows to batches of tokens."""
