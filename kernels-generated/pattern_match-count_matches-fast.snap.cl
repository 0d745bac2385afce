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

static bool oxcl_in_range(oxcl_work work) {
    return get_global_id(0) < work.end[0] && get_global_id(1) < work.end[1] && get_global_id(2) < work.end[2];
}

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

__kernel void count_matches(
    __global const uchar *restrict text, ulong text_offset, ulong text_len,
    __global const ulong *restrict starts, ulong starts_offset, ulong starts_len,
    OXCL_CONSTANT const uchar (*restrict patterns)[3], ulong patterns_offset, ulong patterns_len,
    __global ulong *restrict counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
    if (!oxcl_in_range(work)) return;
    text += text_offset;
    starts += starts_offset;
    patterns += patterns_offset;
    counts += counts_offset;

    const uint patterns_len32 = (uint)patterns_len;
    const uint i = (uint)get_global_id(0);
    ulong count = 0;
    for (uint j = 0; j < patterns_len32; j++) {
        const ulong start = starts[i];
        const ulong end = starts[i + 1];
        if (end > text_len) { oxcl_fail(fault, 3, end, text_len); return; }
        if (start > end) { oxcl_fail(fault, 4, start, end); return; }
        uint rest_len = (uint)end - (uint)start;
        __global const uchar *rest = text + (uint)start;
        while (rest_len >= 3) {
            const uint last = rest_len - 3;
            uint at;
            for (uint k = 0; k <= last; k++) {
                for (uint i_2 = 0; i_2 < min(3u, rest_len - k); i_2++) {
                    if (patterns[j][i_2] != rest[k + i_2]) goto done;
                }
                at = k;
                goto done_2;
            done:;
                if (k == last) break;
            }
            break;
        done_2:;
            count++;
            const uint start_2 = at + 3;
            rest += start_2;
            rest_len -= start_2;
        }
    }
    counts[i] = count;
}
