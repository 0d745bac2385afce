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

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

__kernel void read_column(
    __global const ulong *restrict keys, ulong keys_offset, ulong keys_len,
    ulong width,
    ulong column,
    __global const ulong *restrict index, ulong index_offset,
    __global ulong *restrict word, ulong word_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len); OXCL_FIX(2, width); OXCL_FIX(3, column); OXCL_FIX(4, index_offset);
    OXCL_FIX(5, word_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    keys_offset = 0; index_offset = 0; word_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    keys += keys_offset;
    index += index_offset + oxcl_item(work);
    word += word_offset + oxcl_item(work);

    const ulong index_2 = *index * width + column;
    if (index_2 >= keys_len) { oxcl_fail(fault, 1, keys_len, index_2); return; }
    *word = keys[index_2];
}
