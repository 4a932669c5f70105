"""Work done on a worker: its kinds and its life cycle."""
