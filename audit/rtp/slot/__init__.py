"""The exact math of slots, counted reel by reel."""
