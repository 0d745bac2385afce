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

#define LAG 8UL
#define BASE 0xffffffffUL
#define LENGTH 1000UL
#define MULTIPLIER 0x3ade5d3aUL

__kernel void walk_all(
    ulong first,
    ulong steps,
    uint range,
    __global long *restrict end, ulong end_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, first); OXCL_FIX(1, steps); OXCL_FIX(2, range); OXCL_FIX(3, end_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    end_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    end += end_offset + oxcl_item(work);

    const ulong walker = first + get_global_id(0);
    ulong digits[8];
    #pragma unroll
    for (int i = 0; i < 8; i++) {
        const ulong x = (walker * LAG + (ulong)i + 1) * 0x9e3779b97f4a7c15UL;
        digits[i] = (x ^ (x >> 32)) * 0xd6e8feb86659fd93UL % BASE;
    }
    ulong rng_digits[8];
    #pragma unroll
    for (int k = 0; k < 8; k++) rng_digits[k] = digits[k];
    ulong rng_carry = 1;
    int rng_at = 0;
    long walk = 0;
    for (uint j = 0; j < (uint)min(steps - walker * LENGTH, LENGTH); j++) {
        rng_at = (int)(((ulong)rng_at + 1) % LAG);
        const ulong t = MULTIPLIER * rng_digits[rng_at] + rng_carry;
        rng_carry = t / BASE;
        rng_digits[rng_at] = 0xfffffffeUL - t % BASE;
        walk += (ulong)((uint)rng_digits[rng_at] % range < range / 2 ? 1 : -1);
    }
    *end = walk;
}
