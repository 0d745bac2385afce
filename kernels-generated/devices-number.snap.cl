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

__kernel void number(
    __global ulong *restrict id, ulong id_offset,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, id_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    id_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    id += id_offset + oxcl_item(work);

    *id = get_global_id(0);
}
