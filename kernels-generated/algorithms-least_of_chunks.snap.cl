typedef struct {
    ulong size[3], end[3];
} oxcl_work;

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
}

#define CHUNK 8192UL

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

static uint Order_key_u32(Order_u32 self, uint bits) {
    return bits ^ (bits > 0x7fffffff ? self.negative : self.positive);
}

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

static void reduce_chunk_u32_u32_1(__global const uint *x, ulong x_len, __global uint *totals, ulong totals_len,
        uint identity, const uint *map_infinity, const Order_u32 *map_order) {
    const ulong value = x_len / CHUNK + (ulong)(x_len % CHUNK != 0);
    const ulong value_2 = max((ulong)get_num_groups(0), 1UL);
    const ulong chunks = value / value_2 + (ulong)(value % value_2 != 0);
    const ulong start = min(get_group_id(0) * chunks * CHUNK, x_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start <= x_len) {
        value_len = x_len - start;
        part_u32 = x + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(chunks * CHUNK, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    uint total = identity;
    const ulong value_len_2 = part_u32_len % 32;
    __global const uint *const rest = part_u32 + (part_u32_len - value_len_2);
    for (ulong i = 0; i < part_u32_len / 32; i++) {
        uint total_2 = identity;
        for (ulong j = 0; j < 32; j++) {
            const uint element = ((__global const uint (*)[32])part_u32)[i][j];
            uint Order_key_u32_result;
            if ((element & 0x7fffffff) > *map_infinity) {
                Order_key_u32_result = UINT_MAX;
            } else {
                Order_key_u32_result = Order_key_u32(*map_order, element);
            }
            total_2 = min(total_2, Order_key_u32_result);
        }
        total = min(total, total_2);
    }
    for (ulong i = 0; i < value_len_2; i++) {
        const uint element = rest[i];
        uint Order_key_u32_result;
        if ((element & 0x7fffffff) > *map_infinity) {
            Order_key_u32_result = UINT_MAX;
        } else {
            Order_key_u32_result = Order_key_u32(*map_order, element);
        }
        total = min(total, Order_key_u32_result);
    }
    put_u32(totals, totals_len, get_group_id(0), total);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void least_of_chunks_u32_1(
    __global const uint *restrict x, ulong x_offset, ulong x_len,
    Order_u32 order_argument,
    uint infinity,
    __global uint *restrict least, ulong least_offset, ulong least_len,
    oxcl_work work
) {
    if (!oxcl_in_range(work)) return;
    x += x_offset;
    least += least_offset;

    Order_u32 order = order_argument;
    reduce_chunk_u32_u32_1(x, x_len, least, least_len, UINT_MAX, &infinity, &order);
}
