// Makes Cython's `inline` binding, in a module that relies on constants being folded.
#if defined(_MSC_VER)
#undef CYTHON_INLINE
#define CYTHON_INLINE __forceinline
#elif defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#endif
