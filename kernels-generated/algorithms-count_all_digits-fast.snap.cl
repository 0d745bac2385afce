typedef struct {
    ulong size[3], end[3];
} oxcl_work;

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

#define COUNTED 32768
#define RUN 4
#define GROUP 256
#define RADIX 256

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void count_all_digits_u32(
    __global const uint *restrict keys, ulong keys_offset, ulong keys_len,
    Order_u32 order,
    __global uint *counts, ulong counts_offset, ulong counts_len,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len); OXCL_FIX(2, order.negative); OXCL_FIX(3, order.positive);
    OXCL_FIX(4, counts_offset); OXCL_FIX(5, counts_len);
#endif
#ifdef OXCL_NO_OFFSETS
    keys_offset = 0; counts_offset = 0;
#endif
    OXCL_START();
    __local uint own[8][256];
    keys += keys_offset;
    counts += counts_offset;

    const int keys_len32 = (int)keys_len;
    const int counts_len32 = (int)counts_len;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int i = (int)get_local_id(0);
    while (i < 2048) {
        ((__local uint *)&own)[i] = 0;
        i = i + 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int passes = 4;
    const int start = min((int)get_group_id(0) * COUNTED, keys_len32);
    int value_len;
    __global const uint *part_u32;
    if (start <= keys_len32) {
        value_len = keys_len32 - start;
        part_u32 = keys + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    int part_u32_len = min(COUNTED, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    const int value_len_2 = (int)((uint)part_u32_len % 4);
    const int value_len_3 = (int)((uint)part_u32_len / 4);
    int at = (int)get_local_id(0);
    while (at < value_len_3) {
        uint run[4];
        if ((size_t)((__global const uint (*)[4])part_u32)[at] % 16 == 0) {
            const uint4 vector = ((__global const uint4 *)((__global const uint (*)[4])part_u32)[at])[0];
            run[0] = vector.s0; run[1] = vector.s1; run[2] = vector.s2; run[3] = vector.s3;
        } else {
            #pragma unroll
            for (int k = 0; k < 4; k++) run[k] = ((__global const uint (*)[4])part_u32)[at][k];
        }
        #pragma unroll
        for (int within = 0; within < RUN; within++) {
            const uint key_2 = run[within];
            for (int pass = 0; pass < passes; pass++) {
                const uint self_shift = (uint)pass * 8;
                atomic_add(&own[(uint)pass
                    % 8][(uint)(uchar)((key_2 ^ (key_2 > 0x7fffffff ? order.negative : order.positive)) >> self_shift)
                    % 256], 1u);
            }
        }
        at = at + GROUP;
    }
    if ((int)get_local_id(0) < value_len_2) {
        const uint key = part_u32[part_u32_len - value_len_2 + (int)get_local_id(0)];
        for (int pass = 0; pass < passes; pass++) {
            const uint self_shift = (uint)pass * 8;
            atomic_add(&own[(uint)pass % 8][(uint)(uchar)((key ^ (key > 0x7fffffff ? order.negative : order.positive))
                >> self_shift) % 256], 1u);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int pass = 0; pass < passes; pass++) {
        const int index = pass * RADIX + (int)get_local_id(0);
        if (index < counts_len32) {
            atomic_add(&counts[index], oxcl_load_local_uint(&own[(uint)pass % 8][(int)get_local_id(0)]));
        }
    }
}
