"""The one scheduler, for tiles and for batches.

Its workers are Python threads that each enter one loop without the GIL. That needs no
thread library, survives `fork`, and leaves no thread behind.
"""

cimport cython
from cpython.pythread cimport WAIT_LOCK, PyThread_type_lock
from libc.string cimport memset

from dungeon._engine cimport jobs
from dungeon._engine.jobs cimport DONE, INTERRUPTED, OUT_OF_MEMORY, Mark


cdef extern from "pythread.h" nogil:
    PyThread_type_lock PyThread_allocate_lock()
    void PyThread_free_lock(PyThread_type_lock)
    int PyThread_acquire_lock(PyThread_type_lock, int waits)
    void PyThread_release_lock(PyThread_type_lock)
    int PyThread_acquire_lock_timed(PyThread_type_lock, long long microseconds, int)


cdef enum:
    # Waits are short, so that Ctrl-C and the failure of another thread are noticed.
    WAIT_MICROSECONDS = 20_000


cdef struct Band:
    Py_ssize_t steps_done
    PyThread_type_lock sleeper  # Released to wake a thread that waits for it, or NULL.


cdef struct Schedule:  # All but `tasks` is guarded by the lock.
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
    cdef Py_ssize_t watched = tasks.bands if tasks.is_wavefront else 0
    cdef Band* bands = <Band*>jobs.take(job, watched, sizeof(Band))
    cdef Schedule schedule = Schedule(tasks, NULL, bands, 0, DONE)
    if bands == NULL:
        return OUT_OF_MEMORY
    memset(bands, 0, watched * sizeof(Band))
    schedule.lock = PyThread_allocate_lock()
    if schedule.lock == NULL:
        return OUT_OF_MEMORY
    job.threads = 1  # A task starts no threads of its own.
    with gil:
        run_crew(job, &schedule, min(threads, tasks.bands))
    job.threads = allowed
    job.mark = mark
    PyThread_free_lock(schedule.lock)
    return schedule.outcome


cdef void work(Job* job, Schedule* schedule) noexcept nogil:
    cdef const Tasks* tasks = schedule.tasks
    cdef Py_ssize_t band = 0, step = tasks.steps
    cdef Outcome outcome = DONE
    cdef PyThread_type_lock alarm = PyThread_allocate_lock()
    cdef Band* ahead
    if alarm == NULL:
        fail(schedule, OUT_OF_MEMORY)
        return

    PyThread_acquire_lock(schedule.lock, WAIT_LOCK)
    PyThread_acquire_lock(alarm, WAIT_LOCK)
    while schedule.outcome == DONE:
        if step == tasks.steps:
            if schedule.next_band == tasks.bands:
                break
            band = schedule.next_band
            step = 0
            schedule.next_band += 1
        ahead = &schedule.bands[band - 1] if tasks.is_wavefront and band > 0 else NULL
        if ahead != NULL and ahead.steps_done <= step:
            ahead.sleeper = alarm
            PyThread_release_lock(schedule.lock)
            PyThread_acquire_lock_timed(alarm, WAIT_MICROSECONDS, 0)
            outcome = jobs.check_signals(job)
            PyThread_acquire_lock(schedule.lock, WAIT_LOCK)
            ahead.sleeper = NULL
            PyThread_acquire_lock(alarm, 0)  # It may have been released after the timeout.
        else:
            PyThread_release_lock(schedule.lock)
            outcome = tasks.run(job, tasks.context, band, step)
            PyThread_acquire_lock(schedule.lock, WAIT_LOCK)
            step += 1
            if tasks.is_wavefront:
                if schedule.bands[band].sleeper != NULL:
                    PyThread_release_lock(schedule.bands[band].sleeper)
                schedule.bands[band] = Band(step, NULL)
        if schedule.outcome == DONE:
            schedule.outcome = outcome
    PyThread_release_lock(schedule.lock)
    PyThread_release_lock(alarm)
    PyThread_free_lock(alarm)


cdef void fail(Schedule* schedule, Outcome outcome) noexcept nogil:
    PyThread_acquire_lock(schedule.lock, WAIT_LOCK)
    schedule.outcome = outcome
    PyThread_release_lock(schedule.lock)


@cython.final
@cython.internal
cdef class Crew:
    """The helper threads of one schedule."""

    cdef Schedule* schedule
    cdef list errors
    cdef object gate  # Guards `schedule`, which is NULL once no more threads may join in.
    cdef Py_ssize_t working

    def help(self):
        cdef Job job
        with self.gate:
            if self.schedule == NULL:
                return
            self.working += 1
        jobs.start_job(&job, from_python=False)
        with nogil:
            work(&job, self.schedule)
            jobs.end_job(&job)
        try:
            jobs.raise_failure(&job, DONE)
        except BaseException as error:
            self.errors.append(error)
        with self.gate:
            self.working -= 1

    cdef void dismiss(self, list helpers) except *:
        for helper in helpers:
            while helper.is_alive():
                helper.join(WAIT_MICROSECONDS / 1e6)
        # Ctrl-C may have cut a start short, and left a thread that is not yet alive.
        while self.schedule != NULL:
            with self.gate:
                if self.working == 0:
                    self.schedule = NULL
            with nogil:
                pass


cdef void run_crew(Job* job, Schedule* schedule, Py_ssize_t threads) noexcept:
    cdef Crew crew = None
    helpers = []
    try:
        import threading

        crew = Crew()
        crew.errors = []
        crew.gate = threading.Lock()
        crew.schedule = schedule
        for _ in range(threads - 1):
            helpers.append(threading.Thread(target=crew.help))
            try:
                helpers[len(helpers) - 1].start()
            except RuntimeError:
                break  # The system has no more threads; fewer will do.
        with nogil:
            work(job, schedule)
    except BaseException as error:
        fail(schedule, jobs.interrupt(job, error))
    while crew is not None and crew.schedule != NULL:
        try:
            crew.dismiss(helpers)
        except BaseException as error:
            fail(schedule, jobs.interrupt(job, error))
    if crew is not None:
        while crew.errors:  # Their tracebacks would keep the crew alive.
            jobs.interrupt(job, crew.errors.pop(0))
    if job.error != NULL:
        schedule.outcome = INTERRUPTED
