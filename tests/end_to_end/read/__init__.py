"""Tests of gcsim read and gcsim demangle."""
