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

static uint collatz(ulong n) {
    uint steps = 0;
    while (n > 1) {
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        steps++;
    }
    return steps;
}

__kernel void count_steps(
    __global uint *restrict steps, ulong steps_offset,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, steps_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    steps_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    steps += steps_offset + oxcl_item(work);

    *steps = collatz(get_global_id(0));
}
