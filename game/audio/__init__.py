"""Sound effects and music, synthesized from the data in assets/sounds and mixed by SDL."""
