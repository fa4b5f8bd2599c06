from dungeon._engine.jobs cimport Job, Outcome


cdef enum:
    # Below this much work for each, starting threads costs more than it saves.
    CELLS_PER_THREAD = 1 << 21
    # Ctrl-C and failures are noticed between tasks, so even the slowest kind must be short.
    MOST_CELLS_PER_TASK = 1 << 22


ctypedef Outcome (*Task)(
    Job* job, void* context, Py_ssize_t band, Py_ssize_t step
) noexcept nogil


cdef struct Tasks:
    # The steps of a band run in order. In a wavefront, each also waits for the same step
    # of the band before.
    Task run
    void* context
    Py_ssize_t bands, steps
    bint is_wavefront


# Runs them until one fails. With more than one thread, the GIL must not be held.
cdef Outcome run_tasks(Job* job, const Tasks* tasks, Py_ssize_t threads) noexcept nogil


cdef inline Py_ssize_t worthwhile_threads(const Job* job, double cells) noexcept nogil:
    if job.threads == 1 or job.holds_gil:
        return 1
    return <Py_ssize_t>max(1.0, min(<double>job.threads, cells / CELLS_PER_THREAD))
