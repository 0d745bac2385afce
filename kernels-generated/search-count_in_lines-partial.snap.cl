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

__kernel void count_in_lines(
    __global const uchar *restrict text, ulong text_offset, ulong text_len,
    __global const ulong *restrict starts, ulong starts_offset, ulong starts_len,
    OXCL_CONSTANT const uchar *restrict pattern, ulong pattern_offset, ulong pattern_len,
    __global ulong *restrict count, ulong count_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, text_offset); OXCL_FIX(1, text_len); OXCL_FIX(2, starts_offset); OXCL_FIX(3, starts_len);
    OXCL_FIX(4, pattern_offset); OXCL_FIX(5, pattern_len); OXCL_FIX(6, count_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    text_offset = 0; starts_offset = 0; pattern_offset = 0; count_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    text += text_offset;
    starts += starts_offset;
    pattern += pattern_offset;
    count += count_offset + oxcl_item(work);

    const int starts_len32 = (int)starts_len;
    const int pattern_len32 = (int)pattern_len;
    const int i = (int)get_global_id(0);
    if (!OXCL_PROVED(0) && i >= starts_len32) { oxcl_fail(fault, 1, starts_len, (ulong)i, 0); return; }
    const int index = i + 1;
    if (!OXCL_PROVED(1) && index >= starts_len32) { oxcl_fail(fault, 2, starts_len, (ulong)index, 0); return; }
    const ulong start = starts[i];
    const ulong end = starts[index];
    if (end > text_len) { oxcl_fail(fault, 3, start, end, text_len); return; }
    if (start > end) { oxcl_fail(fault, 3, start, end, text_len); return; }
    int rest_len = (int)end - (int)start;
    __global const uchar *rest = text + (int)start;
    ulong count_2 = 0;
    while (rest_len != 0) {
        if (pattern_len32 <= rest_len) {
            for (int j = 0; j < pattern_len32; j++) {
                if (pattern[j] != rest[j]) goto done;
            }
            count_2++;
            rest_len = rest_len - pattern_len32;
            rest += pattern_len32;
            continue;
        done:;
        }
        rest += 1;
        rest_len = rest_len - 1;
    }
    *count = count_2;
}
