"""Each module with a `measure` coroutine is a benchmark. See docs/benchmarks.md."""
