typedef struct {
    ulong size[3], end[3];
} oxcl_work;

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

static bool oxcl_in_range(oxcl_work work) {
    return get_global_id(0) < work.end[0] && get_global_id(1) < work.end[1] && get_global_id(2) < work.end[2];
}

#define LAG 8UL
#define BASE 0xffffffffUL
#define MULTIPLIER 0x3ade5d3aUL

__kernel void walk_all(
    uint steps,
    uint range,
    __global long *restrict ends, ulong ends_offset, ulong ends_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
    if (!oxcl_in_range(work)) return;
    ends += ends_offset;

    const uint i = (uint)get_global_id(0);
    ulong digits[8];
    #pragma unroll
    for (uint j = 0; j < 8; j++) {
        const ulong x = ((ulong)i * LAG + (ulong)j + 1) * 0x9e3779b97f4a7c15UL;
        digits[j] = (x ^ (x >> 32)) * 0xd6e8feb86659fd93UL % BASE;
    }
    ulong rng_digits[8];
    for (int k = 0; k < 8; k++) rng_digits[k] = digits[k];
    ulong rng_carry = 1;
    uint rng_at = 0;
    long value = 0;
    for (uint j = 0; j < steps; j++) {
        rng_at = (uint)(((ulong)rng_at + 1) % LAG);
        const ulong t = MULTIPLIER * rng_digits[rng_at] + rng_carry;
        rng_carry = t / BASE;
        rng_digits[rng_at] = 0xfffffffeUL - t % BASE;
        value += (ulong)((uint)rng_digits[rng_at] % range < range / 2 ? 1 : -1);
    }
    ends[i] = value;
}
