# The entries for other Cython modules, as in `from dungeon cimport Query, Status, solve`.
from dungeon._core cimport (
    Doors,
    Plane,
    Query,
    Side,
    Status,
    ValueType,
    min_health,
    new_query,
    solve,
)
