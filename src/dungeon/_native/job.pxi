# What one call needs while it runs: a kernel, room to work in, and an ear for Ctrl-C.

from cpython.time cimport monotonic
from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc


cdef extern from "Python.h":
    # Declared not to raise, so that the exception waits for `succeeded`.
    int PyErr_CheckSignals() noexcept


cdef enum Outcome:
    DONE
    DECLINED  # Bad input, or a value beyond int64.
    OUT_OF_MEMORY
    INTERRUPTED


cdef enum:
    CELLS_PER_CLOCK_READING = 1 << 18
    # Taking the GIL back from a busy thread takes 5 ms, so it is done seldom.
    SIGNAL_CHECKS_PER_SECOND = 25


cdef struct Job:
    const dg_kernel* kernel
    void* workspace
    bint watches_signals
    Py_ssize_t cells_since_clock
    double last_check


cdef inline Job start_job(const dg_kernel* kernel, bint watches_signals) noexcept nogil:
    return Job(kernel, NULL, watches_signals, 0, 0)


cdef inline void end_job(Job* job) noexcept nogil:
    if job.workspace != NULL:
        free(job.workspace)


cdef inline bint has_workspace(Job* job) noexcept nogil:
    if job.workspace == NULL:
        job.workspace = malloc(DG_WORKSPACE_BYTES)
    return job.workspace != NULL


cdef inline bint is_check_due(Job* job, Py_ssize_t cells_done) noexcept nogil:
    job.cells_since_clock += cells_done
    if job.cells_since_clock < CELLS_PER_CLOCK_READING:
        return False
    job.cells_since_clock = 0
    cdef double now = monotonic()
    if job.last_check == 0:
        job.last_check = now
    if (now - job.last_check) * SIGNAL_CHECKS_PER_SECOND < 1:
        return False
    job.last_check = now
    return True


cdef bint is_interrupted(Job* job, Py_ssize_t cells_done) noexcept nogil:
    if not (job.watches_signals and is_check_due(job, cells_done)):
        return False
    with gil:
        return PyErr_CheckSignals() < 0


cdef inline int succeeded(Outcome outcome) except -1:
    """Whether the work was done rather than declined. Any other outcome raises."""
    if outcome == OUT_OF_MEMORY:
        raise MemoryError
    return -1 if outcome == INTERRUPTED else outcome == DONE


cdef int let_others_run(Job* job) except -1:
    """For long work that holds the GIL: hand it over now and then, and heed Ctrl-C."""
    if is_check_due(job, CELLS_PER_CLOCK_READING):
        with nogil:
            pass
    return PyErr_CheckSignals()


cdef int64_t* allocate(Py_ssize_t count) except NULL:
    cdef int64_t* memory = <int64_t*>malloc(count * sizeof(int64_t))
    if memory == NULL:
        raise MemoryError
    return memory
