"""What the voting kinds share: their parameters, how they read files, and their outputs."""
