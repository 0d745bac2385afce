// The host defines this as __global for arguments that are too big.
#ifndef OXCL_CONSTANT
#define OXCL_CONSTANT __constant
#endif

// This jump never happens. It makes the exits from nested loops plain branches on NVIDIA.
#ifdef OXCL_NO_LIFETIMES
#define OXCL_PLAIN_EXITS() if (0) oxcl_nowhere: goto *&&oxcl_nowhere
#else
#define OXCL_PLAIN_EXITS()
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

#ifndef OXCL_SERIAL_ITEMS
#define OXCL_SERIAL_ITEMS 0
#endif

// A GPU's driver cannot foresee this, so a fault leaves nested loops one by one, and the other items stay in step.
#define OXCL_TRUE (OXCL_SERIAL_ITEMS || get_work_dim() != 0)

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

#define None 0
#define Some 1

typedef struct {
    int tag;
    ulong Some_0;
} Option_usize;

static Option_usize find(__global const uchar *haystack, ulong haystack_len, OXCL_CONSTANT const uchar *needle,
        ulong needle_len) {
    if (haystack_len < needle_len) return (Option_usize){.tag = None};
    const ulong last = haystack_len - needle_len;
    for (ulong at = 0; at <= last; at++) {
        for (ulong i = 0; i < min(needle_len, haystack_len - at); i++) {
            if (needle[i] != haystack[at + i]) goto done;
        }
        return (Option_usize){.tag = Some, .Some_0 = at};
    done:;
        if (at == last) break;
    }
    return (Option_usize){.tag = None};
}

__kernel void count_matches(
    __global const uchar *restrict text, ulong text_offset, ulong text_len,
    __global const ulong *restrict starts, ulong starts_offset, ulong starts_len,
    OXCL_CONSTANT const uchar (*restrict patterns)[3], ulong patterns_offset, ulong patterns_len,
    __global ulong *restrict counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
    OXCL_PLAIN_EXITS();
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

    bool failed = false;
    const ulong i = get_global_id(0);
    ulong count = 0;
    for (ulong j = 0; j < patterns_len; j++) {
        if (i >= starts_len) { oxcl_fail(fault, 1, starts_len, i, 0); failed = OXCL_TRUE; break; }
        const ulong index = i + 1;
        if (index >= starts_len) { oxcl_fail(fault, 2, starts_len, index, 0); failed = OXCL_TRUE; break; }
        const ulong start = starts[i];
        const ulong end = starts[index];
        if (end > text_len) { oxcl_fail(fault, 3, start, end, text_len); failed = OXCL_TRUE; break; }
        if (start > end) { oxcl_fail(fault, 3, start, end, text_len); failed = OXCL_TRUE; break; }
        ulong rest_len = end - start;
        __global const uchar *rest = text + start;
        for (;;) {
            const Option_usize find_result = find(rest, rest_len, patterns[j], 3);
            if (find_result.tag != Some) break;
            const ulong at = find_result.Some_0;
            count++;
            const ulong start_2 = at + 3;
            if (start_2 > rest_len) { oxcl_fail(fault, 4, start_2, rest_len, 0); failed = OXCL_TRUE; break; }
            rest += start_2;
            rest_len -= start_2;
        }
        if (failed) break;
    }
    if (failed) return;
    if (i >= counts_len) { oxcl_fail(fault, 5, counts_len, i, 0); return; }
    counts[i] = count;
}
