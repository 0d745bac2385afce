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

#define LENGTH 1000
#define LENGTH_2 1000UL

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

    const int walker = (int)get_global_id(0);
    const int rng_seed = 0;
    ulong rng_drawn = 0;
    uint rng_words[4] = {0};
    long library_walk = 0;
    for (uint i = 0; i < (uint)min(steps - (ulong)(walker * LENGTH), LENGTH_2); i++) {
        uint value;
        for (;;) {
            if ((int)(rng_drawn % 4) == 0) {
                const ulong x = rng_drawn / 4;
                const uint value_2[2] = {(uint)x, (uint)(x >> 32)};
                const uint value_3[2] = {(uint)walker, (uint)((ulong)walker >> 32)};
                const uint a = value_2[0];
                const uint b = value_2[1];
                const uint c = value_3[0];
                const uint d = value_3[1];
                uint counter[4] = {a, b, c, d};
                uint key[2] = {(uint)rng_seed, (uint)((ulong)rng_seed >> 32)};
                Philox_block(counter, key, rng_words);
            }
            rng_drawn++;
            const uint word = rng_words[0];
            const uint b = rng_words[1];
            const uint c = rng_words[2];
            const uint d = rng_words[3];
            rng_words[0] = b;
            rng_words[1] = c;
            rng_words[2] = d;
            rng_words[3] = 0;
            const ulong product = (ulong)word * (ulong)range;
            if ((uint)product >= range || (uint)product >= -range % range) {
                value = (uint)(product >> 32);
                break;
            }
        }
        library_walk += (ulong)(value < range / 2 ? 1 : -1);
    }
    *end = library_walk;
}
