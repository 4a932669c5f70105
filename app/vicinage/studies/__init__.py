"""Use cases: geographies, studies, drawings, uploads and accounts."""
