"""The parts that all commands share."""
