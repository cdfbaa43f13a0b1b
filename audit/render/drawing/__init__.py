"""Pictures, drawn with presentation attributes alone: a strict CSP forbids inline styles."""
