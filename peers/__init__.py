"""Benchmarks Spellforge against implementations of the same workloads in C, numpy, LuaJIT and Godot."""
