typedef struct {
    ulong size[3], end[3];
} oxcl_work;

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

// This work-item's number, with dimension 0 fastest.
static uint oxcl_item(oxcl_work work) {
    const uint x = get_global_id(0) - get_global_offset(0);
    const uint y = get_global_id(1) - get_global_offset(1);
    const uint z = get_global_id(2) - get_global_offset(2);
    return (z * (uint)work.size[1] + y) * (uint)work.size[0] + x;
}

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0])
        & ((int)get_global_id(1) < (int)work.end[1])
        & ((int)get_global_id(2) < (int)work.end[2]);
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
