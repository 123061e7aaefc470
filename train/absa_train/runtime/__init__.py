"""The device, its memory, and the processes of a distributed run."""
