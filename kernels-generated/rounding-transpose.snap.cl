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
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
}

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

__kernel void transpose(
    __global const uint *restrict from, ulong from_offset, ulong from_len,
    __global uint *restrict to, ulong to_offset, ulong to_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, from_offset); OXCL_FIX(1, from_len); OXCL_FIX(2, to_offset); OXCL_FIX(3, to_len);
    OXCL_FIX(4, work.size[0]); OXCL_FIX(5, work.size[1]);
#endif
#ifdef OXCL_NO_OFFSETS
    from_offset = 0; to_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    from += from_offset;
    to += to_offset;

    const ulong x = get_global_id(0);
    const ulong y = get_global_id(1);
    const ulong width = work.size[0];
    const ulong height = work.size[1];
    const ulong index = y * width + x;
    if (index >= from_len) { oxcl_fail(fault, 1, from_len, index); return; }
    const ulong index_2 = x * height + y;
    if (index_2 >= to_len) { oxcl_fail(fault, 2, to_len, index_2); return; }
    to[index_2] = from[index];
}
