#ifndef OXCL_SERIAL_ITEMS
#define OXCL_SERIAL_ITEMS 0
#endif

// A GPU's driver cannot foresee this, so a fault leaves nested loops one by one, and the other items stay in step.
#define OXCL_TRUE (OXCL_SERIAL_ITEMS || get_work_dim() != 0)

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

typedef struct {
    ulong size[3], end[3];
} oxcl_work;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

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

#define LAG 8UL
#define BASE 0xffffffffUL
#define LENGTH 1000UL
#define MULTIPLIER 0x3ade5d3aUL

typedef struct {
    ulong digits[8];
    ulong carry;
    ulong at;
} Cmwc;

static ulong scramble(ulong x) {
    const ulong x_2 = (x + 1) * 0x9e3779b97f4a7c15UL;
    return (x_2 ^ (x_2 >> 32)) * 0xd6e8feb86659fd93UL;
}

static Cmwc Cmwc_new(ulong stream) {
    ulong digits[8];
    #pragma unroll
    for (ulong i = 0; i < 8; i++) {
        digits[i] = scramble(stream * LAG + i) % BASE;
    }
    Cmwc value;
    #pragma unroll
    for (int k = 0; k < 8; k++) value.digits[k] = digits[k];
    value.carry = 1;
    value.at = 0;
    return (Cmwc){.digits = {value.digits[0], value.digits[1], value.digits[2], value.digits[3], value.digits[4],
        value.digits[5], value.digits[6], value.digits[7]}, .carry = value.carry, .at = value.at};
}

static uint share(ulong walker, ulong steps) {
    return (uint)min(steps - walker * LENGTH, LENGTH);
}

static uint Cmwc_next_u32(Cmwc *self, bool *failed, __global oxcl_fault *fault) {
    self->at = (self->at + 1) % LAG;
    const ulong index = self->at;
    if (index >= 8) { oxcl_fail(fault, 1, 8, index); *failed = OXCL_TRUE; return 0; }
    const ulong t = MULTIPLIER * self->digits[index] + self->carry;
    self->carry = t / BASE;
    const ulong index_2 = self->at;
    if (index_2 >= 8) { oxcl_fail(fault, 2, 8, index_2); *failed = OXCL_TRUE; return 0; }
    self->digits[index_2] = 0xfffffffeUL - t % BASE;
    const ulong index_3 = self->at;
    if (index_3 >= 8) { oxcl_fail(fault, 3, 8, index_3); *failed = OXCL_TRUE; return 0; }
    return (uint)self->digits[index_3];
}

static long Cmwc_step(Cmwc *self, uint range, bool *failed, __global oxcl_fault *fault) {
    const uint Cmwc_next_u32_result = Cmwc_next_u32(self, failed, fault);
    if (*failed) return 0;
    if (range == 0) { oxcl_fail(fault, 4, 0, 0); *failed = OXCL_TRUE; return 0; }
    if (Cmwc_next_u32_result % range < range / 2) return 1;
    return -1;
}

static long walk(ulong walker, ulong steps, uint range, bool *failed, __global oxcl_fault *fault) {
    Cmwc rng = Cmwc_new(walker);
    const uint share_result = share(walker, steps);
    long value = 0;
    for (uint i = 0; i < share_result; i++) {
        const long Cmwc_step_result = Cmwc_step(&rng, range, failed, fault);
        if (*failed) return 0;
        value += (ulong)Cmwc_step_result;
    }
    return value;
}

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

    bool failed = false;
    const long walk_result = walk(first + get_global_id(0), steps, range, &failed, fault);
    if (failed) return;
    *end = walk_result;
}
