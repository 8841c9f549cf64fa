"""A run from its first wave to its end: phases, shop, inventory and replays. Also runs scene files."""
