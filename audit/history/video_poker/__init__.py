"""Histories of video poker."""
