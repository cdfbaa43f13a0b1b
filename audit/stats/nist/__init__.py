"""The 15 tests of NIST SP 800-22 rev 1a. Each test's docstring gives its section there."""
