# What one thread needs during a call: memory, and an ear for Ctrl-C.

from cpython.object cimport PyObject
from libc.stdint cimport int64_t


cdef enum Outcome:
    DONE
    BAD_INPUT
    TOO_WIDE  # for 128 bits
    OUT_OF_MEMORY
    INTERRUPTED  # by the exception in the job, or because another thread has failed


cdef enum:
    STACK_WORDS = 128  # Enough for a tiny call. A thread's stack may be only 32 KB.
    CELLS_PER_CLOCK_READING = 1 << 18


cdef struct Chunk:  # It is followed by its bytes.
    Chunk* next
    size_t size


cdef struct Mark:  # How much memory is taken. To put one back frees what came after it.
    size_t words
    Chunk** next_chunk


cdef struct Job:
    Py_ssize_t threads
    bint hears_signals, holds_gil
    PyObject* error
    Py_ssize_t cells_since_clock
    double last_check
    Mark mark
    Chunk* chunks
    int64_t[STACK_WORDS] stack


cdef void* take_chunk(Job* job, size_t size) noexcept nogil
cdef void give_back_chunks(Job* job) noexcept nogil
cdef Outcome check_signals(Job* job) noexcept nogil
cdef Outcome interrupt(Job* job, error) noexcept
cdef int raise_failure(Job* job, Outcome outcome) except -1


cdef inline void start_job(Job* job, bint from_python) noexcept nogil:
    job.threads, job.error, job.chunks = 1, NULL, NULL
    job.hears_signals = job.holds_gil = from_python
    job.cells_since_clock, job.last_check = 0, 0
    job.mark = Mark(0, &job.chunks)


cdef inline void end_job(Job* job) noexcept nogil:
    if job.chunks != NULL:
        give_back_chunks(job)


cdef inline void* take(Job* job, size_t count, size_t size) noexcept nogil:
    """Room for `count` things of `size` bytes, until the job ends; or NULL."""
    if count > (<size_t>-1 >> 1) // size:
        return NULL
    cdef size_t used = job.mark.words, words = (count * size + 15) // 16 * 2
    if used + words > STACK_WORDS:
        return take_chunk(job, count * size)
    job.mark.words = used + words
    return &job.stack[0] + used


cdef inline Outcome count_work(Job* job, Py_ssize_t cells) noexcept nogil:
    job.cells_since_clock += cells
    return DONE if job.cells_since_clock < CELLS_PER_CLOCK_READING else check_signals(job)


cdef inline void* take_or_raise(Job* job, size_t count, size_t size) except NULL:
    cdef void* memory = take(job, count, size)
    if memory == NULL:
        raise MemoryError
    return memory
