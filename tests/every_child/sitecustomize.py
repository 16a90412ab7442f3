"""Python imports this in each process that a test starts. Airflow spends a quarter of its start looking for cycles."""

import atexit
import gc

gc.set_threshold(1_000_000)
atexit.register(gc.freeze)  # Saves a last collection on the way out.
