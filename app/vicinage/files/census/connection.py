"""The HTTP client for the Bureau's servers, whose query strings hold keys and home addresses."""

import logging

import httpx


def _without_query(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(
            value.copy_with(query=None) if isinstance(value, httpx.URL) else value
            for value in record.args
        )
    return True


def bureau_client(seconds: float) -> httpx.Client:
    """Its exceptions quote the whole URL, so never log them or let them through."""
    # httpx logs each request's URL, and httpcore each reply's headers, which may repeat it.
    logging.getLogger("httpx").addFilter(_without_query)
    logging.getLogger("httpcore").setLevel(logging.INFO)
    return httpx.Client(timeout=seconds, headers={"User-Agent": "vicinage"})
