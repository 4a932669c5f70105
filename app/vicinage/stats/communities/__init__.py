"""What many drawings have in common, and what district plans do to communities."""
