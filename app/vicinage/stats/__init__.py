"""The statistics: arrays and frames in, arrays and frames out."""
