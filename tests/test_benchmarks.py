from syllabot.discovery import modules_in


def test_every_benchmark_can_be_imported():
    measured = [module for module in modules_in("benchmarks") if hasattr(module, "measure")]
    assert len(measured) >= 15
