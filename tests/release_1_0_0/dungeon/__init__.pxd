# The entry for other Cython modules: `from dungeon cimport min_health, Status`.
from dungeon._core cimport Status, min_health
