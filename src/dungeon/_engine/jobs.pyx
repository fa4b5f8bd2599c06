"""Memory and signals for one thread of a call."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport Py_DECREF, Py_INCREF
from cpython.time cimport monotonic
from libc.stdlib cimport free, malloc


cdef enum:
    # Taking the GIL back from a busy thread takes 5 ms, so it is done seldom.
    SIGNAL_CHECKS_PER_SECOND = 25
    # Segments are kept on a shelf for the next call, since musl's allocator would make a
    # system call each time. Threads mostly use different shelves, a cache line apart.
    SHELVES = 16
    SHELF_SPACING = 8


cdef extern from "shelf.h" nogil:
    const size_t DG_MOST_BYTES_ON_A_SHELF
    void* dg_exchange(void* slot, void* pointer)


cdef size_t[SHELVES * SHELF_SPACING] shelves


cdef inline Segment* swap_with_shelf(const Job* job, Segment* segments) noexcept nogil:
    # A job lies on its thread's stack, so its address tells threads apart.
    cdef size_t number = (<size_t>job >> 16) % 251 % SHELVES
    return <Segment*>dg_exchange(&shelves[number * SHELF_SPACING], segments)


cdef void* take_segment(Job* job, size_t size) noexcept nogil:
    """Reuses the segment that was last in this place, if that is large enough."""
    cdef Segment** link = job.mark.next_segment
    if job.segments == NULL:
        job.segments = swap_with_shelf(job, NULL)
    cdef Segment* old = link[0]
    cdef Segment* segment = old
    if old == NULL or old.size < size:
        segment = <Segment*>malloc(sizeof(Segment) + size)
        if segment == NULL:
            return NULL
        segment[0] = Segment(NULL, size)
        if old != NULL:
            segment.next = old.next
        free(old)
        link[0] = segment
    job.mark.next_segment = &segment.next
    return segment + 1


cdef void give_back_segments(Job* job) noexcept nogil:
    cdef Segment** link = &job.segments
    cdef size_t kept = 0
    while link[0] != NULL and kept + link[0].size < DG_MOST_BYTES_ON_A_SHELF:
        # Each counts as 1 KB more than it is, so that not many small ones are kept.
        kept += link[0].size + 1024
        link = &link[0].next
    free_segments(link[0])
    link[0] = NULL
    free_segments(swap_with_shelf(job, job.segments))


cdef inline void free_segments(Segment* segments) noexcept nogil:
    cdef Segment* segment
    while segments != NULL:
        segment = segments
        segments = segments.next
        free(segment)


cdef Outcome check_signals(Job* job) noexcept nogil:
    job.cells_since_clock = 0
    if not job.checks_signals:
        return DONE
    cdef double now = monotonic()
    if job.last_check == 0:
        job.last_check = now
    if (now - job.last_check) * SIGNAL_CHECKS_PER_SECOND < 1:
        return DONE
    job.last_check = now
    with gil:
        return run_handlers(job)


cdef Outcome run_handlers(Job* job) noexcept:
    if job.holds_gil:
        with nogil:  # Other threads get a turn.
            pass
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        return interrupt(job, error)
    return DONE


cdef Outcome interrupt(Job* job, error) noexcept:
    """Keep an exception until the call can raise it. Ctrl-C replaces an ordinary one."""
    if job.error != NULL:
        if isinstance(error, Exception):
            return INTERRUPTED
        Py_DECREF(<object>job.error)
    Py_INCREF(error)
    job.error = <PyObject*>error
    return INTERRUPTED


cdef int raise_failure(Job* job, Outcome outcome) except -1:
    """Raise if the job was interrupted or ran out of memory."""
    if job.error != NULL:
        error = <object>job.error
        Py_DECREF(error)
        job.error = NULL
        raise error
    if outcome == OUT_OF_MEMORY:
        raise MemoryError
    return 0
