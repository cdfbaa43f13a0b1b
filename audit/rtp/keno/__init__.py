"""The exact figures of keno."""
