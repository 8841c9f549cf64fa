from graphlib import TopologicalSorter

import grimp


def test_there_is_no_import_cycle_between_modules():
    """Lazy and TYPE_CHECKING imports count too. A cycle raises CycleError, which names its modules."""
    graph = grimp.build_graph("game", "gpu", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert "game.app.launch" in imports["game.cli.play"], "a lazy import is missing from the graph"
    assert order.index("game.ui.screen_stack") < order.index("game.ui.context")
