#ifdef OXCL_REGULAR
typedef uchar16 oxcl_buffer;
#define OXCL_MULTIPLE(offset, of) (offset & -(ulong)of)
#else
typedef uchar oxcl_buffer;
#define OXCL_MULTIPLE(offset, of) offset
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

// This loop never runs. It keeps PoCL 7 from repeating loads after barriers.
#ifdef OXCL_KEEP_LOADS
#define OXCL_START() for (volatile int oxcl_never = 0; oxcl_never;) { barrier(CLK_LOCAL_MEM_FENCE); \
    if (oxcl_never == 2) break; barrier(CLK_LOCAL_MEM_FENCE); } barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_START()
#endif

// PoCL may send all items one way at a branch straight after a single barrier.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define barrier(fences) (barrier(fences), barrier(fences))
#endif

static uint oxcl_load_local_uint(volatile __local uint *p) {
#if defined(OXCL_PTX) || defined(OXCL_PLAIN_ATOMICS)
    return *p;
#else
    return atomic_add(p, 0);
#endif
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

#define SLOTS 4096UL
#define GROUP 256UL
#define Some 1
#define None 0
#define GROUP_2 256

static void for_each_bin_u8(__global const uchar *before, ulong before_len, __global const uint (*body)[4],
        ulong body_len, __global const uchar *after, ulong after_len, uint *visit_highest, __local uint *visit_slots,
        const uint *visit_spread, const uint *visit_own) {
    const ulong per_group = 8192;
    const ulong start = min(get_group_id(0) * per_group, body_len);
    ulong value_len;
    __global const uint (*part)[4];
    if (start <= body_len) {
        value_len = body_len - start;
        part = body + start;
    } else {
        part = 0;
        value_len = 0;
    }
    ulong part_len = min(per_group, value_len);
    if (part_len > value_len) {
        part = 0;
        part_len = 0;
    }
    ulong at = get_local_id(0);
    while (at < part_len) {
        uint items[4];
        if ((size_t)part[at] % 16 == 0) {
            const uint4 vector = ((__global const uint4 *)part[at])[0];
            items[0] = vector.s0; items[1] = vector.s1; items[2] = vector.s2; items[3] = vector.s3;
        } else {
            #pragma unroll
            for (int k = 0; k < 4; k++) items[k] = part[at][k];
        }
        #pragma unroll
        for (ulong i = 0; i < 4; i++) {
            const uint word = items[i];
            for (uint within = 0; within < 4; within++) {
                const uint bin = (word >> (within * 8)) & 0xff;
                *visit_highest = max(bin, *visit_highest);
                atomic_add(&visit_slots[(ulong)((bin << *visit_spread) | *visit_own) % SLOTS], 1u);
            }
        }
        at += GROUP;
    }
    int value_tag;
    __global const uchar *value;
    if (get_global_id(0) < before_len) {
        value_tag = Some;
        value = before + get_global_id(0);
    } else {
        value_tag = None;
        value = 0;
    }
    const ulong value_2 = get_global_id(0) - before_len;
    int value_tag_2;
    __global const uchar *value_3;
    if (value_2 < after_len) {
        value_tag_2 = Some;
        value_3 = after + value_2;
    } else {
        value_tag_2 = None;
        value_3 = 0;
    }
    if (value_tag != Some) {
        value_tag = value_tag_2;
        value = value_3;
    }
    if (value_tag == Some) {
        const uchar bin = *value;
        *visit_highest = max((uint)bin, *visit_highest);
        atomic_add(&visit_slots[(ulong)(((uint)bin << *visit_spread) | *visit_own) % SLOTS], 1u);
    }
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void count_few_u8(
    __global const uchar *restrict before, ulong before_offset, ulong before_len,
    __global const oxcl_buffer *restrict body_buffer, ulong body_offset, ulong body_len,
    __global const uchar *restrict after, ulong after_offset, ulong after_len,
    __global uint *counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, before_offset); OXCL_FIX(1, before_len); OXCL_FIX(2, body_offset); OXCL_FIX(3, body_len);
    OXCL_FIX(4, after_offset); OXCL_FIX(5, after_len); OXCL_FIX(6, counts_offset); OXCL_FIX(7, counts_len);
#endif
#ifdef OXCL_NO_OFFSETS
    before_offset = 0; body_offset = 0; after_offset = 0; counts_offset = 0;
#endif
    OXCL_START();
    __local uint slots[4096];
    before += before_offset;
    __global const uint (*body)[4] = (__global const uint (*)[4])((__global char *)body_buffer
        + OXCL_MULTIPLE(body_offset, 16));
    after += after_offset;
    counts += counts_offset;

    const int counts_len32 = (int)counts_len;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int i = (int)get_local_id(0);
    while (i < 4096) {
        slots[i] = 0;
        i = i + 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint value = 12 + (uint)clz(counts_len32 > 1 ? (ulong)(counts_len32 - 1) : 0);
    uint spread = min(value > 64 ? value - 64 : 0, 5u);
    uint own = (uint)get_local_id(0) & ((1u << spread) - 1);
    uint highest = 0;
    for_each_bin_u8(before, before_len, body, body_len, after, after_len, &highest, slots, &spread, &own);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int value_2 = (int)get_local_id(0) < counts_len32 ? counts_len32 - (int)get_local_id(0) : 0;
    const int i_end = value_2 == 0 ? 0 : (int)((uint)(value_2 - 1) / 256) + 1;
    for (int j = 0; j < i_end; j++) {
        const int bin = (int)get_local_id(0) + j * GROUP_2;
        uint count = 0;
        const ulong copy_end = 1UL << spread;
        for (ulong copy = 0; copy < copy_end; copy++) {
            count += oxcl_load_local_uint(&slots[(int)((((ulong)bin << spread) + copy) % SLOTS)]);
        }
        if (count > 0) {
            atomic_add(&counts[bin], count);
        }
    }
    const uint index = highest;
    if (index >= (uint)counts_len32) { oxcl_fail(fault, 1, counts_len, index); return; }
}
