# What one thread needs during a call: scratch memory, and checks for signals.

from cpython.object cimport PyObject
from libc.stdint cimport int64_t


cdef enum Outcome:  # The first three are those of the kernel.
    DONE
    BAD_INPUT
    TOO_WIDE  # Some need does not fit 128 bits, or the 64 of a table.
    OUT_OF_MEMORY
    INTERRUPTED  # by the exception in the job, or because another thread has failed


cdef enum:
    STACK_BYTES = 3072  # Enough for a tiny call. A thread's stack may be only 32 KB.
    CELLS_PER_CLOCK_READING = 1 << 18


cdef struct Segment:  # The header of a piece of memory from `malloc`.
    Segment* next
    size_t size


cdef struct Mark:  # How much memory is in use. Restoring one frees all taken since.
    size_t on_stack
    Segment** next_segment


cdef struct Job:
    Py_ssize_t threads
    bint checks_signals, holds_gil
    PyObject* error
    Py_ssize_t cells_since_clock
    double last_check
    Mark mark
    Segment* segments
    int64_t[STACK_BYTES >> 3] stack


cdef void* take_segment(Job* job, size_t size) noexcept nogil
cdef void give_back_segments(Job* job) noexcept nogil
cdef Outcome check_signals(Job* job) noexcept nogil
cdef Outcome interrupt(Job* job, error) noexcept
cdef int raise_failure(Job* job, Outcome outcome) except -1


cdef inline void start_job(Job* job, bint from_python) noexcept nogil:
    job.threads = 1
    job.error = NULL
    job.segments = NULL
    job.checks_signals = job.holds_gil = from_python
    job.cells_since_clock = 0
    job.last_check = 0
    job.mark = Mark(0, &job.segments)


cdef inline void end_job(Job* job) noexcept nogil:
    if job.segments != NULL:
        give_back_segments(job)


cdef inline void* take(Job* job, size_t count, size_t size) noexcept nogil:
    """Room for `count` things of `size` bytes, or NULL.

    It lasts until the job ends, or until an earlier `job.mark` is restored.
    """
    if count > (<size_t>-1 >> 1) // size:
        return NULL
    cdef size_t used = job.mark.on_stack, rounded = (count * size + 15) // 16 * 16
    if used + rounded > STACK_BYTES:
        return take_segment(job, count * size)
    job.mark.on_stack = used + rounded
    return <char*>job.stack + used


cdef inline Outcome count_work(Job* job, Py_ssize_t cells) noexcept nogil:
    """Every long loop calls this, so that Ctrl-C is noticed."""
    job.cells_since_clock += cells
    return DONE if job.cells_since_clock < CELLS_PER_CLOCK_READING else check_signals(job)


cdef inline void* take_or_raise(Job* job, size_t count, size_t size) except NULL:
    cdef void* memory = take(job, count, size)
    if memory == NULL:
        raise MemoryError
    return memory
