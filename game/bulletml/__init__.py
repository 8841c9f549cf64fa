"""BulletML: a parser, a bytecode compiler, and a runner that executes the actions of each bullet."""
