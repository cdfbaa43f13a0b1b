"""Tests of generators, ours and other people's: samples in, batteries run, reports out."""
