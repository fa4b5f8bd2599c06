// Brings some cells of a group of grids into vectors, one grid in each lane, and back.
// It builds on runs.h, ahead.h and table.h.

// A rectangle of cells, which is the same in each of `count` grids from number `first`.
struct Region {
  ptrdiff_t first, count, top, left, height, width;
};

// Reads a run of cells where the grids are the last axis in memory, as the lanes are.
template <class Lane>
struct LoadAcross {
  using Function = void (*)(const char*, ptrdiff_t, ptrdiff_t, Across<Lane>*, int);

  template <class Value>
  static void run(const char* at, ptrdiff_t step, ptrdiff_t length, Across<Lane>* out,
                  int scale) {
    static constexpr EvenOffsets<Lane, per_piece<Lane> * sizeof(Value)> pieces;
    DG_UNROLL_BY(1) for (ptrdiff_t k = 0; k < length; k++) {
      const char* from = at + k * step;
      // The hardware does not prefetch a stream for each cell.
      constexpr size_t bytes = breadth<Lane> * sizeof(Value);
      for (size_t line = 0; line < bytes; line += cache_line) {
        DG_PREFETCH(uintptr_t(from) + 2 * std::max<size_t>(bytes, cache_line) + line, true);
      }
      if constexpr (sizeof(Value) < sizeof(Lane)) {
        Lane* __restrict const to = out[k].at;
        DG_UNROLL_BY(1)
        for (int lane = 0; lane < breadth<Lane>; lane++)
          to[lane] = load_as<Value>(from + lane * sizeof(Value));
      } else {
        DG_UNROLL for (int v = 0; v < depth; v++, from += lanes<Lane> * sizeof(Value)) {
          const Vector loaded = Reader<Lane, Value>::loaded_at(from, pieces.at, 1, scale);
          out[k].set(v, value_of<Lane, Value>(&loaded, 0));
        }
      }
    }
  }
};

// The cells of a band stay in the first cache, from their loading to their step.
constexpr ptrdiff_t band_length = 128;

// Room for the cells of a band in each grid.
template <class Lane>
using GridCopies = Copied<Lane>[breadth<Lane>][band_length];

// One plane's values in a region. Those of a broadcast axis are held once.
template <class Lane>
class Band {
 public:
  ptrdiff_t row_step = 0, column_step = 0;
  bool needs_cut;
  Lookahead ahead;

  Across<Lane>* cells() { return room + block_length; }

  // `picked` is as the `layers` of a `dg_stack`, whose grids have `size` cells. `place` has
  // room for the largest region, with `block_length` to spare on each side.
  void open(const dg_plane& of, const int64_t* picked, ptrdiff_t size, Across<Lane>* place,
            GridCopies<Lane>& spare) {
    room = place;
    plane = &of;
    layers = picked;
    copies = spare;
    laid_out = {};
    last_cell = size - 1;
    needs_cut = of.data && range_of(of) >= (sizeof(Lane) == 2 ? DG_INT16 : DG_INT32);
    is_constant = !of.data || !(of.row_stride || of.column_stride || of.layer_stride);
    if (is_constant) {
      cells()->fill(0);
      if (of.data) load_through_copy(of.data, 1, 1, cells());
      constexpr Lane most = Window<Lane>::greatest_gain;
      needs_cut = cells()->at[0] < -most || cells()->at[0] > most;
      return;
    }
    dg_plane by_grids = of;
    by_grids.column_stride = layers ? 0 : std::max<ptrdiff_t>(of.layer_stride, 0);
    across = for_reader_of<Lane, LoadAcross<Lane>>(by_grids);
    along = of.layer_stride ? for_reader_of<Lane, LoadBlock<Lane>>(of) : nullptr;
  }

  // For a stack whose grids follow one another, from number `first` on.
  void prefetch_from(ptrdiff_t first) {
    if (!is_constant && along && plane->readable_begin && !layers) {
      ahead = Lookahead::over_stack(*plane, first, breadth<Lane>);
    }
  }

  DG_INLINE void load(const Region& region) {
    if (!is_constant && region.height && region.width) load_runs(region);
  }

 private:
  DG_NOINLINE void load_runs(const Region& region) {
    const ptrdiff_t down = plane->row_stride, step = plane->column_stride;
    const char* first = address_in(*plane, region.top, region.left) + lay_out(region);
    ptrdiff_t runs = down ? region.height : 1, length = step ? region.width : 1;
    row_step = down ? length : 0;
    column_step = step != 0;
    const ptrdiff_t height = runs, width = length;
    if (down == length * step) {
      length *= runs;
      runs = 1;
    }
    const ptrdiff_t least = step < 0 ? length - 1 : 0;
    const char* last_run = first + std::max<ptrdiff_t>((runs - 1) * down, 0) + least * step;
    const bool is_across = across && region.count == breadth<Lane>;
    if (!is_across && !(along && (length >= block_length || has_room_after(last_run)))) {
      for (ptrdiff_t i = 0, rows = band_length / width; i < height; i += rows) {
        load_through_copy(first + i * down, std::min(rows, height - i), width,
                          cells() + i * width);
      }
      return;
    }

    // Loading a short run also writes some values past its end, where the next run belongs. So
    // the runs are loaded in the order in which each overwrites what the last one spilled.
    for (ptrdiff_t n = 0; n < runs; n++) {
      const ptrdiff_t run = step < 0 ? runs - 1 - n : n;
      const char* at = first + run * down;
      Across<Lane>* out = cells() + run * length;
      if (is_across) {
        across(at, step, length, out, plane->scale);
      } else {
        load_along(at + least * step, length, out + least, step < 0 ? -1 : 1);
      }
    }
  }

  // For any type and layout. A plane that all grids share is read once.
  DG_NOINLINE void load_through_copy(const char* first, ptrdiff_t height, ptrdiff_t width,
                                     Across<Lane>* out) {
    static constexpr EvenOffsets<Lane, sizeof *copies> rows;
    dg_plane own = *plane;
    for (int lane = 0; lane < (own.layer_stride ? breadth<Lane> : 1); lane++) {
      own.data = lane ? first + offsets[lane] : first;
      dg_read(&own, 0, 0, height, width, copied_type<Lane>, copies[lane]);
    }
    if (own.layer_stride) {
      return LoadBlock<Lane>::template run<Copied<Lane>>(reinterpret_cast<const char*>(copies),
                                                         rows.at, depth, height * width,
                                                         out->at, breadth<Lane>, 0);
    }
    for (ptrdiff_t k = 0; k < height * width; k++) {
      out[k].fill(Lane(copies[0][k]) == copies[0][k] ? Lane(copies[0][k]) : unfit<Lane>);
    }
  }

  // Finds the offset of each lane, and returns that of the first grid, from which they count. A
  // lane with no grid repeats the last, which is safe to read.
  DG_INLINE ptrdiff_t lay_out(const Region& region) {
    const auto layer = [&](ptrdiff_t k) {
      return layers ? layers[region.first + k] : region.first + k;
    };
    if (region.count != laid_out.count || (layers && region.first != laid_out.first)) {
      for (int lane = 0; lane < breadth<Lane>; lane++) {
        offsets[lane] = (layer(std::min<ptrdiff_t>(lane, region.count - 1)) - layer(0)) *
                        plane->layer_stride;
      }
      for (ptrdiff_t k = 0; layers && plane->layer_stride && k < region.count; k++)
        bring_to_cache(layer(k));
      laid_out = region;
    }
    return layer(0) * plane->layer_stride;
  }

  // Grids that are scattered through memory arrive sooner if each is read whole before the
  // next. These are real reads, because a processor may ignore prefetches when it has too many.
  DG_INLINE void bring_to_cache(ptrdiff_t layer) const {
    const volatile char* const corner = plane->data + layer * plane->layer_stride;
    const ptrdiff_t last = last_cell * plane->column_stride;
    for (ptrdiff_t at = std::min<ptrdiff_t>(last, 0); at < std::max<ptrdiff_t>(last, 0);
         at += cache_line)
      (void)corner[at];
  }

  // Loads a run in pieces, and prefetches part of the next grids before each. Memory then works
  // on those while this run is being transposed.
  DG_INLINE void load_along(const char* at, ptrdiff_t length, Across<Lane>* out, int way) {
    const ptrdiff_t size = std::abs(plane->column_stride);
    const ptrdiff_t usual = (size == 1 ? 8 : size == 2 ? 4 : 2) * block_length;
    DG_UNROLL_BY(1) while (length > 0) {
      const ptrdiff_t piece = length < usual + block_length ? length : usual;
      length -= piece;
      ahead.advance(piece);
      along(at + length * way * plane->column_stride, offsets, depth, piece,
            out[length * way].at, way * breadth<Lane>, plane->scale);
    }
  }

  DG_INLINE bool has_room_after(const char* at) const {
    const ptrdiff_t bytes = std::max<ptrdiff_t>(offsets[breadth<Lane> - 1], 0) +
                            block_length * std::abs(plane->column_stride);
    return plane->readable_end && plane->readable_end - at >= bytes;
  }

  const dg_plane* plane;
  bool is_constant;
  typename LoadAcross<Lane>::Function across;
  typename LoadBlock<Lane>::Function along;
  const int64_t* layers;
  Copied<Lane> (*copies)[band_length];
  Region laid_out;
  ptrdiff_t last_cell, offsets[breadth<Lane>];
  Across<Lane>* room;
};

// Writes the needs of a region to the table of each grid. `needs` has room after its end.
template <class Lane>
DG_NOINLINE void write_tables(const dg_table& tables, const int64_t* origins,
                              const Region& region, const Across<Lane>* needs) {
  static constexpr EvenOffsets<Lane, sizeof(Across<Lane>)> forwards;
  static constexpr EvenOffsets<Lane, -ptrdiff_t(sizeof(Across<Lane>))> backwards;
  constexpr int count = per_piece<Lane>;
  const ptrdiff_t cells = region.height * region.width, step = tables.column_step;
  const ptrdiff_t length = tables.row_step == region.width * step ? cells : region.width;
  for (int first = 0; first < region.count; first += count) {
    // A table that runs backwards through memory gets its cells in reverse.
    alignas(Vector) Lane grids[count + 1][band_length];  // `widened` reads past the end.
    DG_UNROLL_BY(1) for (ptrdiff_t k = 0; k < cells; k += lanes<Lane>) {
      Vector some[count];
      const Lane* from = needs[step < 0 ? cells - 1 - k : k].at + first;
      Reader<Lane, Lane>::read(reinterpret_cast<const char*>(from),
                               step < 0 ? backwards.at : forwards.at, some);
      DG_UNROLL for (int i = 0; i < count; i++) store(grids[i] + k, some[i]);
    }
    for (int lane = first; lane < std::min<ptrdiff_t>(first + count, region.count); lane++) {
      dg_table table = tables;
      table.offset = origins[lane];
      table.data += (region.first + lane) * table.layer_step + region.top * table.row_step +
                    (region.left + (step < 0 ? length - 1 : 0)) * step;
      for (ptrdiff_t k = 0, i = 0; k < cells; k += length, i++) {
        const Lane* from = grids[lane - first] + (step < 0 ? cells - length - k : k);
        write_entries(table, 0, from, length, table.data + i * table.row_step, std::abs(step));
      }
    }
  }
}
