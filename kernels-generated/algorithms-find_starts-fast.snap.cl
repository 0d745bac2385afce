typedef struct {
    ulong size[3], end[3];
} oxcl_work;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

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

__kernel void find_starts(
    __global const uint *restrict sorted, ulong sorted_offset, ulong sorted_len,
    __global ulong *restrict start, ulong start_offset,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, sorted_offset); OXCL_FIX(1, sorted_len); OXCL_FIX(2, start_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    sorted_offset = 0; start_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    sorted += sorted_offset;
    start += start_offset + oxcl_item(work);

    const int sorted_len32 = (int)sorted_len;
    ulong value;
    if (sorted_len32 == 0) {
        value = 0;
    } else {
        ulong low = 0;
        int left = sorted_len32;
        while (left > 1) {
            const int half_ = (int)((uint)left / 2);
            const uint class = sorted[(uint)low + (uint)half_];
            if (class < (uint)get_global_id(0)) {
                low += (ulong)half_;
            }
            left = left - half_;
        }
        const uint class = sorted[(uint)low];
        value = low + (ulong)(class < (uint)get_global_id(0));
    }
    *start = value;
}
