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

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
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

#define CHUNK 131072UL
#define SLOTS 4096UL

typedef struct {
    uint _0;
    uint _1;
} tuple_uint_uint;

static uint spread(ulong bins) {
    const uint value = 12 + (uint)clz(bins > 1 ? bins - 1 : 0);
    return value > 64 ? value - 64 : 0;
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void count_alone_u8(
    __global const uchar *restrict bins, ulong bins_offset, ulong bins_len,
    __global uint *counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, bins_offset); OXCL_FIX(1, bins_len); OXCL_FIX(2, counts_offset); OXCL_FIX(3, counts_len);
#endif
#ifdef OXCL_NO_OFFSETS
    bins_offset = 0; counts_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    bins += bins_offset;
    counts += counts_offset;

    tuple_uint_uint slots[4096];
    for (int k = 0; k < 4096; k++) { slots[k]._0 = 0; slots[k]._1 = 0; }
    const uint spread_2 = min(spread(counts_len), 2u);
    const ulong start = min(get_group_id(0) * CHUNK, bins_len);
    ulong value_len;
    __global const uchar *part_u8;
    if (start <= bins_len) {
        value_len = bins_len - start;
        part_u8 = bins + start;
    } else {
        part_u8 = 0;
        value_len = 0;
    }
    ulong part_u8_len = min(CHUNK, value_len);
    if (part_u8_len > value_len) {
        part_u8 = 0;
        part_u8_len = 0;
    }
    for (ulong at = 0; at < part_u8_len; at++) {
        const uchar bin = part_u8[at];
        const ulong index = (((ulong)bin << spread_2) | (at & ((1UL << spread_2) - 1))) % SLOTS;
        if (slots[index]._0 != bin) {
            const tuple_uint_uint bin_count = {slots[index]._0, slots[index]._1};
            const uint bin_2 = bin_count._0;
            const uint count = bin_count._1;
            if (count > 0) {
                if (bin_2 >= counts_len) { oxcl_fail(fault, 1, counts_len, bin_2); return; }
                atomic_add(&counts[bin_2], count);
            }
            slots[index]._0 = (uint)bin;
            slots[index]._1 = 0;
        }
        slots[index]._1++;
    }
    for (ulong i = 0; i < 4096; i++) {
        const tuple_uint_uint slot = {slots[i]._0, slots[i]._1};
        const uint bin = slot._0;
        const uint count = slot._1;
        if (count > 0) {
            if (bin >= counts_len) { oxcl_fail(fault, 1, counts_len, bin); return; }
            atomic_add(&counts[bin], count);
        }
    }
}
