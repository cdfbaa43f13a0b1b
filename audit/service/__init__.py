"""The HTTP API and the web console, around one dealer and one reader of the log.

A request passes `middleware` (limits, headers, logs), then `callers` (who asks, and whether they
may), then a route in `api` or `console`. Routes only translate: `core.Service` does the work.
"""
