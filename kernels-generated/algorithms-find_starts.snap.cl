typedef struct {
    ulong size[3], end[3];
} oxcl_work;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

// This work-item's number, with dimension 0 fastest.
static ulong oxcl_item(oxcl_work work) {
    const ulong x = get_global_id(0) - (work.end[0] - work.size[0]);
    const ulong y = get_global_id(1) - (work.end[1] - work.size[1]);
    const ulong z = get_global_id(2) - (work.end[2] - work.size[2]);
    return (z * work.size[1] + y) * work.size[0] + x;
}

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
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

    ulong value;
    if (sorted_len == 0) {
        value = 0;
    } else {
        ulong low = 0;
        ulong left = sorted_len;
        while (left > 1) {
            const ulong half_ = left / 2;
            const uint class = sorted[low + half_];
            if (class < get_global_id(0)) {
                low += half_;
            }
            left -= half_;
        }
        const uint class = sorted[low];
        value = low + (ulong)(class < get_global_id(0));
    }
    *start = value;
}
