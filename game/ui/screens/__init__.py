"""The screens outside the shop and the wand editor, and the views that they share."""
