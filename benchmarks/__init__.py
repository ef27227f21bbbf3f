"""The measurements of docs/scaling.md. Run each as `python -m benchmarks.NAME --help`."""
