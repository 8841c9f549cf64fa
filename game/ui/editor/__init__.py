"""The wand editor, which the shop embeds, and the practice range."""
