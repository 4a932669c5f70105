"""Anonymous routes, for respondents."""
