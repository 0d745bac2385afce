typedef struct {
    ulong size[3], end[3];
} oxcl_work;

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0])
        & ((int)get_global_id(1) < (int)work.end[1]);
}

__kernel void transpose(
    __global const uint *restrict from, ulong from_offset, ulong from_len,
    __global uint *restrict to, ulong to_offset, ulong to_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, from_offset); OXCL_FIX(1, to_offset); OXCL_FIX(2, work.size[0]); OXCL_FIX(3, work.size[1]);
#endif
#ifdef OXCL_NO_OFFSETS
    from_offset = 0; to_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    from += from_offset;
    to += to_offset;

    const int x = (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    const int width = (int)work.size[0];
    const int height = (int)work.size[1];
    to[x * height + y] = from[y * width + x];
}
