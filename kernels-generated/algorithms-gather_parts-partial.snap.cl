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

#define OXCL_PROVED(claim) (!((ulong)OXCL_UNPROVED >> (claim) & 1))

// This work-item's number, with dimension 0 fastest.
static int oxcl_item(oxcl_work work) {
#ifdef OXCL_REGULAR
    return max((int)get_global_id(0), 0);
#else
    const int x = (int)get_global_id(0) - ((int)work.end[0] - (int)work.size[0]);
    const int y = (int)get_global_id(1) - ((int)work.end[1] - (int)work.size[1]);
    const int z = (int)get_global_id(2) - ((int)work.end[2] - (int)work.size[2]);
    return max((z * (int)work.size[1] + y) * (int)work.size[0] + x, 0);
#endif
}

static bool oxcl_in_range(oxcl_work work) {
#ifdef OXCL_REGULAR
    return ((int)get_global_id(0) < (int)work.end[0]);
#else
    return ((int)get_global_id(0) < (int)work.end[0])
        & ((int)get_global_id(1) < (int)work.end[1])
        & ((int)get_global_id(2) < (int)work.end[2]);
#endif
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

__kernel void gather_parts_u32(
    __global const uint *restrict from, ulong from_offset, ulong from_len,
    __global const ulong *restrict indices, ulong indices_offset, ulong indices_len,
    ulong width,
    __global uint *restrict to, ulong to_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, from_offset); OXCL_FIX(1, from_len); OXCL_FIX(2, indices_offset); OXCL_FIX(3, indices_len);
    OXCL_FIX(4, width); OXCL_FIX(5, to_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    from_offset = 0; indices_offset = 0; to_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    from += from_offset;
    indices += indices_offset;
    to += to_offset + oxcl_item(work);

    const int indices_len32 = (int)indices_len;
    const int width32 = (int)width;
    if (!OXCL_PROVED(0) && width32 == 0) { oxcl_fail(fault, 1, 0, 0); return; }
    const int index = (int)((uint)(int)get_global_id(0) / (uint)width32);
    if (!OXCL_PROVED(1) && index >= indices_len32) { oxcl_fail(fault, 2, indices_len, (ulong)index); return; }
    const ulong index_2 = indices[index] * width + (ulong)((uint)(int)get_global_id(0) % (uint)width32);
    if (index_2 >= from_len) { oxcl_fail(fault, 3, from_len, index_2); return; }
    *to = from[(int)index_2];
}
