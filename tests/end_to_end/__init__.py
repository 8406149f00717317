"""Tests of the built executable. From tests/: python3 -m unittest end_to_end.test_NAME"""
