"""Proofs by exhaustion: the real engine is dealt every case, and must pay as the analyser says."""
