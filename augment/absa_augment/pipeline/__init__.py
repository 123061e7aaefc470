"""From a corpus of any size to shards, in any number of processes."""
