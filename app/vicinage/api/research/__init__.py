"""Routes behind an API key or a sign-in."""
