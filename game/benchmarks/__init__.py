"""The workloads of `spellforge bench`, and the code that times them."""
