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

#define COUNTED 32768UL
#define RUN 4UL
#define RADIX 256UL
#define GROUP 256UL

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    Order_u32 order;
    uint shift;
} Digit_u32;

static uint Order_key_u32(Order_u32 self, uint bits) {
    return bits ^ (bits > 0x7fffffff ? self.negative : self.positive);
}

static ulong Digit_of_u32(Digit_u32 self, uint bits) {
    return (ulong)(uchar)(Order_key_u32((Order_u32){.negative = self.order.negative, .positive = self.order.positive},
        bits) >> self.shift);
}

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

    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ulong i = get_local_id(0);
    while (i < 2048) {
        ((__local uint *)&own)[i] = 0;
        i += 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const ulong passes = 4;
    const ulong start = min(get_group_id(0) * COUNTED, keys_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start <= keys_len) {
        value_len = keys_len - start;
        part_u32 = keys + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(COUNTED, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    const ulong value_len_2 = part_u32_len % 4;
    const ulong value_len_3 = part_u32_len / 4;
    ulong at = get_local_id(0);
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
        for (ulong within = 0; within < RUN; within++) {
            const uint key_2 = run[within];
            for (ulong pass = 0; pass < passes; pass++) {
                atomic_add(&own[pass % 8][Digit_of_u32((Digit_u32){.order = {.negative = order.negative,
                    .positive = order.positive}, .shift = (uint)pass * 8}, key_2) % RADIX], 1u);
            }
        }
        at += GROUP;
    }
    if (get_local_id(0) < value_len_2) {
        const uint key = part_u32[part_u32_len - value_len_2 + get_local_id(0)];
        for (ulong pass = 0; pass < passes; pass++) {
            atomic_add(&own[pass % 8][Digit_of_u32((Digit_u32){.order = {.negative = order.negative,
                .positive = order.positive}, .shift = (uint)pass * 8}, key) % RADIX], 1u);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (ulong pass = 0; pass < passes; pass++) {
        const ulong index = pass * RADIX + get_local_id(0);
        if (index < counts_len) {
            atomic_add(&counts[index], oxcl_load_local_uint(&own[pass % 8][get_local_id(0)]));
        }
    }
}
