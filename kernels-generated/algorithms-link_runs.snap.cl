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

#define RUN 8UL

__kernel void link_runs(
    __global const uint *restrict classes, ulong classes_offset, ulong classes_len,
    __global uint *heads, ulong heads_offset, ulong heads_len,
    __global uint *restrict next, ulong next_offset, ulong next_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, classes_offset); OXCL_FIX(1, classes_len); OXCL_FIX(2, heads_offset); OXCL_FIX(3, heads_len);
    OXCL_FIX(4, next_offset); OXCL_FIX(5, next_len);
#endif
#ifdef OXCL_NO_OFFSETS
    classes_offset = 0; heads_offset = 0; next_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    classes += classes_offset;
    heads += heads_offset;
    next += next_offset;

    const ulong first = get_global_id(0) * RUN;
    const ulong start_2 = min(first, classes_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start_2 <= classes_len) {
        value_len = classes_len - start_2;
        part_u32 = classes + start_2;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(RUN, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    const ulong start = min(first, next_len);
    ulong value_len_2;
    __global uint *part_mut_u32;
    if (start <= next_len) {
        value_len_2 = next_len - start;
        part_mut_u32 = next + start;
    } else {
        part_mut_u32 = 0;
        value_len_2 = 0;
    }
    const ulong len = min(RUN, value_len_2);
    ulong part_mut_u32_len;
    if (len <= value_len_2) {
        part_mut_u32_len = len;
    } else {
        part_mut_u32 = 0;
        part_mut_u32_len = 0;
    }
    ulong chain_start = 0;
    for (ulong at = 0; at < part_u32_len; at++) {
        const uint class = part_u32[at];
        const ulong index = at + 1;
        if (index < part_u32_len && part_u32[index] == class) {
            if (at >= part_mut_u32_len) { oxcl_fail(fault, 1, part_mut_u32_len, at); return; }
            part_mut_u32[at] = (uint)(first + at + 1);
        } else {
            if (class >= heads_len) { oxcl_fail(fault, 2, heads_len, class); return; }
            const uint atomic_swap_ = atomic_xchg(&heads[class], (uint)(first + chain_start));
            if (at >= part_mut_u32_len) { oxcl_fail(fault, 3, part_mut_u32_len, at); return; }
            part_mut_u32[at] = atomic_swap_;
            chain_start = at + 1;
        }
    }
}
