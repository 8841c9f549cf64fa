"""The screens between waves: level-up choices, the boss reward and the shop."""
