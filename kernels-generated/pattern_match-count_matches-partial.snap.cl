// The host defines this as __global for arguments that are too big.
#ifndef OXCL_CONSTANT
#define OXCL_CONSTANT __constant
#endif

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

#define OXCL_PROVED(claim) (!((ulong)OXCL_UNPROVED >> (claim) & 1))

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0]);
}

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b, ulong c) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
    fault->values[2] = c;
}

__kernel void count_matches(
    __global const uchar *restrict text, ulong text_offset, ulong text_len,
    __global const ulong *restrict starts, ulong starts_offset, ulong starts_len,
    OXCL_CONSTANT const uchar (*restrict patterns)[3], ulong patterns_offset, ulong patterns_len,
    __global ulong *restrict counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, text_offset); OXCL_FIX(1, text_len); OXCL_FIX(2, starts_offset); OXCL_FIX(3, starts_len);
    OXCL_FIX(4, patterns_offset); OXCL_FIX(5, patterns_len); OXCL_FIX(6, counts_offset); OXCL_FIX(7, counts_len);
#endif
#ifdef OXCL_NO_OFFSETS
    text_offset = 0; starts_offset = 0; patterns_offset = 0; counts_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    text += text_offset;
    starts += starts_offset;
    patterns = (OXCL_CONSTANT const uchar (*)[3])((OXCL_CONSTANT char *)patterns + patterns_offset);
    counts += counts_offset;

    const int starts_len32 = (int)starts_len;
    const int patterns_len32 = (int)patterns_len;
    const int counts_len32 = (int)counts_len;
    const int i = (int)get_global_id(0);
    ulong count = 0;
    for (int j = 0; j < patterns_len32; j++) {
        if (!OXCL_PROVED(0) && i >= starts_len32) { oxcl_fail(fault, 1, starts_len, (ulong)i, 0); return; }
        const int index = i + 1;
        if (!OXCL_PROVED(1) && index >= starts_len32) { oxcl_fail(fault, 2, starts_len, (ulong)index, 0); return; }
        const ulong start = starts[i];
        const ulong end = starts[index];
        if (end > text_len) { oxcl_fail(fault, 3, start, end, text_len); return; }
        if (start > end) { oxcl_fail(fault, 3, start, end, text_len); return; }
        int rest_len = (int)end - (int)start;
        __global const uchar *rest = text + (int)start;
        for (;;) {
            int at;
            if (rest_len < 3) break;
            const int last = rest_len - 3;
            for (int at_2 = 0; at_2 < last + 1; at_2++) {
                for (int k = 0; k < min(3, rest_len - at_2); k++) {
                    if (patterns[j][k] != rest[at_2 + k]) goto next;
                }
                at = at_2;
                goto done;
            next:;
            }
            break;
        done:;
            count++;
            const int start_2 = at + 3;
            rest += start_2;
            rest_len = rest_len - start_2;
        }
    }
    if (!OXCL_PROVED(2) && i >= counts_len32) { oxcl_fail(fault, 5, counts_len, (ulong)i, 0); return; }
    counts[i] = count;
}
