"""`min_health_batch`. What the engine cannot answer is then asked alone, in order."""

from libc.stdint cimport int64_t

from dungeon._engine.batch cimport solve_each, solve_layers
from dungeon._engine.early_exit cimport least_need
from dungeon._engine.grid cimport Grid, move_to_layer, size_of
from dungeon._engine.job cimport (
    DONE,
    Job,
    Mark,
    Outcome,
    end_job,
    raise_failure,
    start_job,
    take_or_raise,
)
from dungeon._engine.kernel cimport *
from dungeon._engine.threads cimport MOST_CELLS_PER_TASK
from dungeon._objects.calls cimport ask_plain, begin_work, best_health, end_work
from dungeon._objects.opener cimport (
    Arguments,
    Call,
    arguments_in,
    clear_call,
    close_call,
    open_call,
    open_stack,
)
from dungeon._objects.results cimport (
    count_objects,
    health_of,
    list_of,
    new_array,
    require_memory,
)

from dungeon import _results


cdef enum:
    # Grids are opened and kept for the threads, up to this many grids or cells.
    MOST_GATHERED = 1 << 16
    MOST_CELLS_GATHERED = 1 << 24


def min_health_batch(batch, solve_level, /):
    cdef Job job
    cdef Solver solver = Solver(batch, solve_level)
    start_job(&job, from_python=True)
    solver.job = &job
    try:
        stack = batch.as_stack()
        answers = None if stack is None else solver.solve_buffers(stack)
        return solver.solve_items() if answers is None else answers
    finally:
        solver.close_gathered()
        end_job(&job)


cdef class Solver:
    cdef Job* job
    cdef object batch, solve_level
    cdef bint as_array
    cdef Py_ssize_t first_index
    cdef list answers
    # The calls that wait for the threads, and the items that they borrow from.
    cdef Call** gathered
    cdef list items
    cdef Py_ssize_t count
    cdef double cells

    def __cinit__(self, batch, solve_level):
        self.batch, self.solve_level, self.as_array = batch, solve_level, batch.as_array
        self.first_index, self.answers, self.items = batch.first_index, [], []

    cdef object checked(self, answer, Py_ssize_t index):
        if self.as_array:
            _results.as_entry(answer, False, "grids", self.first_index + index)
        return answer

    cdef object solve_alone(self, tuple item, Py_ssize_t index):
        cdef Arguments given = arguments_in(item)
        answer = ask_plain(best_health, &given)
        if answer is NotImplemented:
            answer = self.solve_level(index, item)
        return self.checked(answer, index)

    cdef object solve_buffers(self, tuple stack):
        """The answers for 3-D buffers, or None if the engine cannot take them whole."""
        cdef Call call
        cdef int64_t* entries
        cdef Py_ssize_t k, count
        cdef Outcome outcome
        cdef Arguments given = arguments_in(stack)
        clear_call(&call)
        try:
            if not open_stack(self.job, &call, &given) or not is_shareable(&call):
                return None
            count = call.views[DG_CELLS].shape[0]
            if self.as_array:
                answers = new_array(count, -1, &entries)
            else:
                require_memory(_results.LIST_BYTES_PER_VALUE * count)
                entries = <int64_t*>take_or_raise(self.job, count, sizeof(int64_t))
            state = begin_work(self.job, &call, count * size_of(&call.grid))
            outcome = solve_layers(self.job, &call.grid, count, call.small_origin, entries)
            end_work(self.job, state)
            raise_failure(self.job, outcome)
            if not self.as_array:
                answers = list_of(self.job, entries, count, DG_NO_ROUTE)
            for k in range(0 if outcome == DONE else count):
                if entries[k] == DG_INVALID:
                    answer = self.solve_layer(&call, k)
                    answers[k] = DG_NO_ROUTE if self.as_array and answer is None else answer
            return answers
        finally:
            close_call(&call)

    cdef object solve_layer(self, const Call* call, Py_ssize_t index):
        cdef Grid grid = call.grid
        cdef dg_wide need
        move_to_layer(&grid.whole, index)
        state = begin_work(self.job, call, size_of(&grid))
        cdef Outcome outcome = least_need(self.job, &grid, False, &need)
        end_work(self.job, state)
        raise_failure(self.job, outcome)
        if outcome == DONE:
            return self.checked(health_of(call, need), index)
        return self.solve_alone(self.batch.item(index), index)

    cdef object solve_items(self):
        cdef int64_t* entries
        cdef Py_ssize_t k
        if self.batch.options.threads != 1 and self.batch.is_held:
            self.share_items()
        else:
            for item in self.batch.items():
                self.answers.append(self.solve_alone(item, len(self.answers)))
                count_objects(self.job, 4)
        if not self.as_array:
            return self.answers
        array = new_array(len(self.answers), -1, &entries)
        for k, answer in enumerate(self.answers):
            entries[k] = DG_NO_ROUTE if answer is None else answer
        return array

    cdef void share_items(self) except *:
        """Open many grids, which takes the GIL, and then solve them all without it."""
        self.gathered = <Call**>take_or_raise(self.job, MOST_GATHERED, sizeof(Call*))
        cdef Mark mark = self.job.mark
        items = self.batch.items()
        while True:
            try:
                item = next(items, None)
                is_gathered = item is not None and self.gather(item)
            except Exception:
                self.solve_gathered()  # An earlier grid may be bad too.
                raise
            count_objects(self.job, 4)
            is_full = self.count == MOST_GATHERED or self.cells >= MOST_CELLS_GATHERED
            if is_gathered and not is_full:
                continue
            self.solve_gathered()
            self.job.mark = mark
            if item is None:
                return
            if not is_gathered:
                self.answers.append(self.solve_alone(item, len(self.answers)))

    cdef bint gather(self, tuple item) except -1:
        cdef Call* call = <Call*>take_or_raise(self.job, 1, sizeof(Call))
        cdef Arguments given = arguments_in(item)
        cdef bint is_open = False
        clear_call(call)
        try:
            is_open = open_call(self.job, call, &given)
        finally:
            if not is_open:
                close_call(call)
        if not is_open:
            return False
        self.gathered[self.count] = call
        self.count += 1
        self.cells += size_of(&call.grid)
        self.items.append(item)
        return True

    cdef void solve_gathered(self) except *:
        grids = <const Grid**>take_or_raise(self.job, self.count, sizeof(Grid*))
        entries = <int64_t*>take_or_raise(self.job, self.count, sizeof(int64_t))
        cdef Py_ssize_t k, shared = 0
        cdef const Call* last = NULL
        cdef double cells = 0
        for k in range(self.count):
            if is_one_task(self.gathered[k]):
                last = self.gathered[k]
                grids[shared], cells = &last.grid, cells + size_of(&last.grid)
                shared += 1
        if shared:
            state = begin_work(self.job, last, cells)
            outcome = solve_each(self.job, grids, shared, last.small_origin, entries)
            end_work(self.job, state)
            raise_failure(self.job, outcome)
        for k in range(self.count):
            if is_one_task(self.gathered[k]):
                entry, entries = entries[0], entries + 1
                if entry != DG_INVALID:
                    self.answers.append(None if entry == DG_NO_ROUTE else entry)
                    continue
            self.answers.append(self.solve_alone(self.items[k], len(self.answers)))
        self.close_gathered()

    cdef void close_gathered(self) noexcept:
        while self.count:
            self.count -= 1
            close_call(self.gathered[self.count])
        self.cells, self.items = 0, []


cdef inline bint is_one_task(const Call* call) noexcept:
    """A larger grid gets the threads to itself."""
    return is_shareable(call) and size_of(&call.grid) <= MOST_CELLS_PER_TASK


cdef inline bint is_shareable(const Call* call) noexcept:
    return call.grid.fetch == NULL and -DG_LIMIT < call.small_origin < DG_LIMIT
