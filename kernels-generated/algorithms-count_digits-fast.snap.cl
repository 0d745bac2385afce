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

#define GROUP 256

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    Order_u32 order;
    uint shift;
} Digit_u32;

static void put_u64(__global ulong *all, ulong all_len, ulong at, ulong value) {
    if (at < all_len) {
        all[at] = value;
    }
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void count_digits_u32_256(
    __global const uint *restrict keys, ulong keys_offset, ulong keys_len,
    ulong chunk,
    Digit_u32 digit,
    __global ulong *counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len); OXCL_FIX(2, chunk); OXCL_FIX(3, digit.order.negative);
    OXCL_FIX(4, digit.order.positive); OXCL_FIX(5, digit.shift); OXCL_FIX(6, counts_offset); OXCL_FIX(7, counts_len);
#endif
#ifdef OXCL_NO_OFFSETS
    keys_offset = 0; counts_offset = 0;
#endif
    OXCL_START();
    __local uint own[256];
    keys += keys_offset;
    counts += counts_offset;

    const int keys_len32 = (int)keys_len;
    const int start = (int)min(get_group_id(0) * chunk, keys_len);
    int value_len;
    __global const uint *part_u32;
    if (start <= keys_len32) {
        value_len = keys_len32 - start;
        part_u32 = keys + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    int part_u32_len = (int)min(chunk, (ulong)value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int i = (int)get_local_id(0);
    while (i < 256) {
        own[i] = 0;
        i = i + 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int at = (int)get_local_id(0);
    while (at < part_u32_len) {
        const uint bits = part_u32[at];
        atomic_add(&own[(uchar)((bits ^ (bits > 0x7fffffff ? digit.order.negative : digit.order.positive))
            >> digit.shift)], 1u);
        at = at + GROUP;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    put_u64(counts, counts_len, (ulong)((int)get_local_id(0) * (int)get_num_groups(0) + (int)get_group_id(0)),
        (ulong)oxcl_load_local_uint(&own[(int)get_local_id(0)]));
}
