"""The one scheduler, for tiles and for batches.

Its workers are Python threads that each enter one loop without the GIL. That needs no
thread library, survives `fork`, and leaves no thread behind.
"""

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.string cimport memset

from dungeon._engine.job cimport (
    DONE,
    INTERRUPTED,
    OUT_OF_MEMORY,
    Mark,
    check_signals,
    end_job,
    interrupt,
    raise_failure,
    start_job,
    take,
)


cdef extern from "pythread.h" nogil:
    PyThread_type_lock PyThread_allocate_lock()
    void PyThread_free_lock(PyThread_type_lock)
    int PyThread_acquire_lock_timed(PyThread_type_lock, long long microseconds, int)


cdef enum:
    # Waits are short, so that Ctrl-C and the failure of another thread are noticed.
    WAIT_MICROSECONDS = 20_000


cdef struct Band:
    Py_ssize_t steps_done
    PyThread_type_lock sleeper  # That of the thread which waits for it, or NULL.


cdef struct Board:  # All but `tasks` is guarded by the lock.
    const Tasks* tasks
    PyThread_type_lock lock
    Band* bands
    Py_ssize_t next_band
    Outcome outcome


cdef Outcome run_tasks(Job* job, const Tasks* tasks, Py_ssize_t threads) noexcept nogil:
    cdef Py_ssize_t band, step, allowed = job.threads
    cdef Outcome outcome
    if min(threads, tasks.bands) <= 1:
        for band in range(tasks.bands):
            for step in range(tasks.steps):
                outcome = tasks.run(job, tasks.context, band, step)
                if outcome != DONE:
                    return outcome
        return DONE

    cdef Mark mark = job.mark
    cdef Band* bands = <Band*>take(job, tasks.bands, sizeof(Band))
    cdef Board board = Board(tasks, NULL, bands, 0, DONE)
    if bands == NULL:
        return OUT_OF_MEMORY
    memset(bands, 0, tasks.bands * sizeof(Band))
    board.lock = PyThread_allocate_lock()
    if board.lock == NULL:
        return OUT_OF_MEMORY
    job.threads = 1  # A task starts none of its own.
    with gil:
        run_crew(job, &board, min(threads, tasks.bands))
    job.threads, job.mark = allowed, mark
    PyThread_free_lock(board.lock)
    return board.outcome


cdef void work(Job* job, Board* board) noexcept nogil:
    cdef const Tasks* tasks = board.tasks
    cdef Py_ssize_t band = 0, step = tasks.steps
    cdef Outcome outcome = DONE
    cdef PyThread_type_lock alarm = PyThread_allocate_lock()
    cdef Band* ahead
    if alarm == NULL:
        fail(board, OUT_OF_MEMORY)
        return

    PyThread_acquire_lock(board.lock, WAIT_LOCK)
    PyThread_acquire_lock(alarm, WAIT_LOCK)
    while board.outcome == DONE:
        if step == tasks.steps:
            if board.next_band == tasks.bands:
                break
            band, step = board.next_band, 0
            board.next_band += 1
        ahead = &board.bands[band - 1] if tasks.is_wavefront and band > 0 else NULL
        if ahead != NULL and ahead.steps_done <= step:
            ahead.sleeper = alarm
            PyThread_release_lock(board.lock)
            PyThread_acquire_lock_timed(alarm, WAIT_MICROSECONDS, 0)
            outcome = check_signals(job)
            PyThread_acquire_lock(board.lock, WAIT_LOCK)
            ahead.sleeper = NULL
            PyThread_acquire_lock(alarm, 0)  # It may have rung since the wait ended.
        else:
            PyThread_release_lock(board.lock)
            outcome = tasks.run(job, tasks.context, band, step)
            PyThread_acquire_lock(board.lock, WAIT_LOCK)
            board.bands[band].steps_done = step = step + 1
            if board.bands[band].sleeper != NULL:
                PyThread_release_lock(board.bands[band].sleeper)
                board.bands[band].sleeper = NULL
        if board.outcome == DONE:
            board.outcome = outcome
    PyThread_release_lock(board.lock)
    PyThread_release_lock(alarm)
    PyThread_free_lock(alarm)


cdef void fail(Board* board, Outcome outcome) noexcept nogil:
    PyThread_acquire_lock(board.lock, WAIT_LOCK)
    board.outcome = outcome
    PyThread_release_lock(board.lock)


@cython.final
@cython.internal
cdef class Crew:
    cdef Board* board
    cdef list errors
    cdef object gate  # A thread that passes it late finds no board.
    cdef Py_ssize_t working

    def help(self):
        cdef Job job
        with self.gate:
            if self.board == NULL:
                return
            self.working += 1
        start_job(&job, from_python=False)
        with nogil:
            work(&job, self.board)
            end_job(&job)
        try:
            raise_failure(&job, DONE)
        except BaseException as error:
            self.errors.append(error)
        with self.gate:
            self.working -= 1

    cdef void dismiss(self, list helpers) except *:
        for helper in helpers:
            while helper.is_alive():
                helper.join(WAIT_MICROSECONDS / 1e6)
        # Ctrl-C may have cut a start short, and left a thread that is not yet alive.
        while self.board != NULL:
            with self.gate:
                if self.working == 0:
                    self.board = NULL
            with nogil:
                pass


cdef void run_crew(Job* job, Board* board, Py_ssize_t threads) noexcept:
    cdef Crew crew = None
    helpers = []
    try:
        import threading

        crew = Crew()
        crew.errors, crew.gate, crew.board = [], threading.Lock(), board
        for _ in range(threads - 1):
            helpers.append(threading.Thread(target=crew.help))
            try:
                helpers[len(helpers) - 1].start()
            except RuntimeError:  # The system has no more threads; fewer will do.
                break
        with nogil:
            work(job, board)
    except BaseException as error:
        fail(board, interrupt(job, error))
    while crew is not None and crew.board != NULL:
        try:
            crew.dismiss(helpers)
        except BaseException as error:
            fail(board, interrupt(job, error))
    if crew is not None:
        while crew.errors:  # Their tracebacks would keep the crew alive.
            interrupt(job, crew.errors.pop(0))
    if job.error != NULL:
        board.outcome = INTERRUPTED
