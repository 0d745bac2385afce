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

static ulong occurrences(__global const uchar *rest, ulong rest_len, OXCL_CONSTANT const uchar *pattern,
        ulong pattern_len) {
    __global const uchar *rest_2 = rest;
    ulong rest_len_2 = rest_len;
    ulong count = 0;
    while (rest_len_2 != 0) {
        if (pattern_len <= rest_len_2) {
            for (ulong i = 0; i < pattern_len; i++) {
                if (pattern[i] != rest_2[i]) goto done;
            }
            count++;
            rest_len_2 -= pattern_len;
            rest_2 += pattern_len;
            continue;
        done:;
        }
        rest_2 += 1;
        rest_len_2--;
    }
    return count;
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

    const ulong i = get_global_id(0);
    if (i >= starts_len) { oxcl_fail(fault, 1, starts_len, i, 0); return; }
    const ulong index = i + 1;
    if (index >= starts_len) { oxcl_fail(fault, 2, starts_len, index, 0); return; }
    const ulong start = starts[i];
    const ulong end = starts[index];
    if (end > text_len) { oxcl_fail(fault, 3, start, end, text_len); return; }
    if (start > end) { oxcl_fail(fault, 3, start, end, text_len); return; }
    *count = occurrences(text + start, end - start, pattern, pattern_len);
}
