"""The heads-up display drawn over a battle."""
