"""The PostgreSQL schema."""
