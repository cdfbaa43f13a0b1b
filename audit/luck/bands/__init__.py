"""The band within which a fair game's actual RTP should lie, without a normal approximation."""
