"""Files of raw generator output, read as bits and put through NIST SP 800-22."""
