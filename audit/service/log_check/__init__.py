"""The service's own verification of its log: `checker` does it, and `status` tells of it."""
