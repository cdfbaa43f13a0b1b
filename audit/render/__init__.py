"""One model of a result as a page, and its renderers. It knows nothing of games or tests."""
