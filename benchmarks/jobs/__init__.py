"""What is timed. Each module is an area, found by its presence, and lists its jobs in `JOBS`.

benchmarks/job.py shows how to write one. A library is imported inside the function that runs it:
the process of the peer `tokenizers1` has an environment that holds only it and NumPy.
"""
