"""Tests on real OCaml runtimes."""
