"""Tests on real JVMs."""
