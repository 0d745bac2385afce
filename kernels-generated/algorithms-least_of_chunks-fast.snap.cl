typedef struct {
    ulong size[3], end[3];
} oxcl_work;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0]);
}

#define Sizes_CHUNK_u32_u32 8192
#define RUN 4

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void least_of_chunks_u32_1(
    __global const uint *restrict x, ulong x_offset, ulong x_len,
    Order_u32 order,
    uint infinity,
    __global uint *restrict least, ulong least_offset, ulong least_len,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, x_offset); OXCL_FIX(1, x_len); OXCL_FIX(2, order.negative); OXCL_FIX(3, order.positive);
    OXCL_FIX(4, infinity); OXCL_FIX(5, least_offset); OXCL_FIX(6, least_len);
#endif
#ifdef OXCL_NO_OFFSETS
    x_offset = 0; least_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    x += x_offset;
    least += least_offset;

    const int x_len32 = (int)x_len;
    const int value = (int)((uint)x_len32 / 8192) + (int)((int)((uint)x_len32 % 8192) != 0);
    const int value_2 = max((int)get_num_groups(0), 1);
    const int chunk = ((int)((uint)value / (uint)value_2) + (int)((int)((uint)value % (uint)value_2) != 0))
        * Sizes_CHUNK_u32_u32;
    const int chunk_2 = (int)((uint)chunk / 4);
    const int start = (int)get_group_id(0) * chunk_2;
    const int end = min((int)((uint)x_len32 / 4) + (int)((int)((uint)x_len32 % 4) != 0), start + chunk_2);
    uint total = UINT_MAX;
    int first = start;
    while (first < end) {
        const int value_3 = min(end, first + 256);
        int slot = first;
        uint total_2 = UINT_MAX;
        while (slot < value_3) {
            const int stop = slot + min(value_3 - slot, 32);
            uint own = UINT_MAX;
            const int full = min(stop, (int)((uint)x_len32 / 4));
            while (slot < (full > 7 ? full - 7 : 0)) {
                for (int at = 0; at < 8; at++) {
                    uint run[4];
                    if ((size_t)((__global const uint (*)[4])x)[slot + at] % 16 == 0) {
                        const uint4 vector = ((__global const uint4 *)((__global const uint (*)[4])x)[slot + at])[0];
                        run[0] = vector.s0; run[1] = vector.s1; run[2] = vector.s2; run[3] = vector.s3;
                    } else {
                        #pragma unroll
                        for (int k = 0; k < 4; k++) run[k] = ((__global const uint (*)[4])x)[slot + at][k];
                    }
                    const uint bits = run[0];
                    uint own_2 = (bits & 0x7fffffff) > infinity ? UINT_MAX
                        : bits ^ (bits > 0x7fffffff ? order.negative : order.positive);
                    #pragma unroll
                    for (int at_2 = 1; at_2 < RUN; at_2++) {
                        const uint bits_2 = run[at_2];
                        own_2 = min(own_2, (bits_2 & 0x7fffffff) > infinity ? UINT_MAX
                            : bits_2 ^ (bits_2 > 0x7fffffff ? order.negative : order.positive));
                    }
                    own = min(own, own_2);
                }
                slot = slot + 8;
            }
            while (slot < stop) {
                const int start_2 = min(slot * RUN, x_len32);
                int value_len;
                __global const uint *part_u32;
                if (start_2 <= x_len32) {
                    value_len = x_len32 - start_2;
                    part_u32 = x + start_2;
                } else {
                    part_u32 = 0;
                    value_len = 0;
                }
                int part_u32_len = min(RUN, value_len);
                if (part_u32_len > value_len) {
                    part_u32 = 0;
                    part_u32_len = 0;
                }
                for (int i = 0; i < part_u32_len; i++) {
                    const uint element = part_u32[i];
                    own = min(own, (element & 0x7fffffff) > infinity ? UINT_MAX
                        : element ^ (element > 0x7fffffff ? order.negative : order.positive));
                }
                slot = slot + 1;
            }
            total_2 = min(total_2, own);
        }
        total = min(total, total_2);
        first = first + 256;
    }
    put_u32(least, least_len, get_group_id(0), total);
}
