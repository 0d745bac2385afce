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

#define LENGTH 1000UL

typedef struct {
    ulong seed;
    ulong stream;
    ulong drawn;
    uint words[4];
} Philox;

static Philox Philox_new(ulong seed, ulong stream) {
    return (Philox){.seed = seed, .stream = stream, .drawn = 0, .words = {0}};
}

static uint share(ulong walker, ulong steps) {
    return (uint)min(steps - walker * LENGTH, LENGTH);
}

static void Philox_block(const uint *counter, const uint *key, uint *result) {
    uint a = counter[0];
    uint b = counter[1];
    uint c = counter[2];
    uint d = counter[3];
    uint key_0 = key[0];
    uint key_1 = key[1];
    for (int i = 0; i < 10; i++) {
        const ulong first = (ulong)a * 0xd2511f53UL;
        const ulong second = (ulong)c * 0xcd9e8d57UL;
        a = (uint)(second >> 32) ^ b ^ key_0;
        b = (uint)second;
        c = (uint)(first >> 32) ^ d ^ key_1;
        d = (uint)first;
        key_0 += 0x9e3779b9u;
        key_1 += 0xbb67ae85u;
    }
    result[0] = a;
    result[1] = b;
    result[2] = c;
    result[3] = d;
}

static uint Philox_next_u32(Philox *self) {
    if (self->drawn % 4 == 0) {
        const ulong x = self->drawn / 4;
        const uint value[2] = {(uint)x, (uint)(x >> 32)};
        const ulong x_2 = self->stream;
        const uint value_2[2] = {(uint)x_2, (uint)(x_2 >> 32)};
        const uint a = value[0];
        const uint b = value[1];
        const uint c = value_2[0];
        const uint d = value_2[1];
        const ulong x_3 = self->seed;
        uint counter[4] = {a, b, c, d};
        uint key[2] = {(uint)x_3, (uint)(x_3 >> 32)};
        uint Philox_block_result[4];
        Philox_block(counter, key, Philox_block_result);
        #pragma unroll
        for (int k = 0; k < 4; k++) self->words[k] = Philox_block_result[k];
    }
    self->drawn++;
    const uint word = self->words[0];
    const uint b = self->words[1];
    const uint c = self->words[2];
    const uint d = self->words[3];
    self->words[0] = b;
    self->words[1] = c;
    self->words[2] = d;
    self->words[3] = 0;
    return word;
}

static long library_walk(ulong walker, ulong steps, uint range, bool *failed, __global oxcl_fault *fault) {
    Philox rng = Philox_new(0, walker);
    const uint share_result = share(walker, steps);
    long value = 0;
    for (uint i = 0; i < share_result; i++) {
        if (range <= 0) { oxcl_fail(fault, 1, 0, range); *failed = OXCL_TRUE; return 0; }
        uint value_2;
        for (;;) {
            const ulong product = (ulong)Philox_next_u32(&rng) * (ulong)range;
            if ((uint)product >= range || (uint)product >= -range % range) {
                value_2 = (uint)(product >> 32);
                break;
            }
        }
        value += (ulong)(value_2 < range / 2 ? 1 : -1);
    }
    return value;
}

__kernel void library_walk_all(
    ulong steps,
    uint range,
    __global long *restrict end, ulong end_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, steps); OXCL_FIX(1, range); OXCL_FIX(2, end_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    end_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    end += end_offset + oxcl_item(work);

    bool failed = false;
    const long library_walk_result = library_walk(get_global_id(0), steps, range, &failed, fault);
    if (failed) return;
    *end = library_walk_result;
}
