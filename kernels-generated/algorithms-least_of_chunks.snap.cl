typedef struct {
    ulong size[3], end[3];
} oxcl_work;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
}

#define RUN 4UL
#define Sizes_CHUNK_u32_u32 8192UL

typedef struct {
    __global const uint *start;
    ulong len;
} slice_global_uint;

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    const uint *infinity;
    const Order_u32 *order;
} closure_private_uint_private_Order_u32;

typedef struct {
    slice_global_uint x;
    uint identity;
    closure_private_uint_private_Order_u32 map;
} Runs_u32_u32_0;

static ulong Runs_count_u32_u32_0(const Runs_u32_u32_0 *self) {
    const slice_global_uint value = {self->x.start, self->x.len};
    return value.len / RUN + (ulong)(value.len % RUN != 0);
}

static ulong Runs_full_count_u32_u32_0(const Runs_u32_u32_0 *self) {
    return self->x.len / RUN;
}

static uint Order_key_u32(Order_u32 self, uint bits) {
    return bits ^ (bits > 0x7fffffff ? self.negative : self.positive);
}

static uint Runs_full_step_u32_u32_0(const Runs_u32_u32_0 *self, uint total, ulong slot) {
    __global const uint *const pointer = self->x.start;
    uint run[4];
    if ((size_t)((__global const uint (*)[4])pointer)[slot] % 16 == 0) {
        const uint4 vector = ((__global const uint4 *)((__global const uint (*)[4])pointer)[slot])[0];
        run[0] = vector.s0; run[1] = vector.s1; run[2] = vector.s2; run[3] = vector.s3;
    } else {
        #pragma unroll
        for (int k = 0; k < 4; k++) run[k] = ((__global const uint (*)[4])pointer)[slot][k];
    }
    const uint bits = run[0];
    uint own;
    if ((bits & 0x7fffffff) > *self->map.infinity) {
        own = UINT_MAX;
    } else {
        const Order_u32 *const pointer_2 = self->map.order;
        own = Order_key_u32((Order_u32){.negative = pointer_2->negative, .positive = pointer_2->positive}, bits);
    }
    #pragma unroll
    for (ulong at = 1; at < RUN; at++) {
        const uint bits_2 = run[at];
        uint Order_key_u32_result;
        if ((bits_2 & 0x7fffffff) > *self->map.infinity) {
            Order_key_u32_result = UINT_MAX;
        } else {
            const Order_u32 *const pointer_2 = self->map.order;
            Order_key_u32_result = Order_key_u32((Order_u32){.negative = pointer_2->negative,
                .positive = pointer_2->positive}, bits_2);
        }
        own = min(own, Order_key_u32_result);
    }
    return min(total, own);
}

static uint Runs_step_u32_u32_0(const Runs_u32_u32_0 *self, uint total, ulong slot) {
    const slice_global_uint argument = {self->x.start, self->x.len};
    const ulong start = min(slot * RUN, argument.len);
    ulong value_len;
    __global const uint *part_u32;
    if (start <= argument.len) {
        value_len = argument.len - start;
        part_u32 = argument.start + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(RUN, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    uint value = total;
    for (ulong i = 0; i < part_u32_len; i++) {
        const uint element = part_u32[i];
        uint Order_key_u32_result;
        if ((element & 0x7fffffff) > *self->map.infinity) {
            Order_key_u32_result = UINT_MAX;
        } else {
            const Order_u32 *const pointer = self->map.order;
            Order_key_u32_result = Order_key_u32((Order_u32){.negative = pointer->negative,
                .positive = pointer->positive}, element);
        }
        value = min(value, Order_key_u32_result);
    }
    return value;
}

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

static void reduce_chunk_u32_u32_1_0(__global const uint *x, ulong x_len, __global uint *totals, ulong totals_len,
        uint identity, const uint *map_infinity, const Order_u32 *map_order) {
    const ulong value = x_len / Sizes_CHUNK_u32_u32 + (ulong)(x_len % Sizes_CHUNK_u32_u32 != 0);
    const ulong value_2 = max((ulong)get_num_groups(0), 1UL);
    const ulong chunk = (value / value_2 + (ulong)(value % value_2 != 0)) * Sizes_CHUNK_u32_u32;
    Runs_u32_u32_0 temporary = {.x = {x, x_len}, .identity = identity, .map = {map_infinity, map_order}};
    const ulong chunk_2 = chunk / RUN;
    const ulong start = get_group_id(0) * chunk_2;
    const ulong end = min(Runs_count_u32_u32_0(&temporary), start + chunk_2);
    uint total = temporary.identity;
    ulong first = start;
    while (first < end) {
        const ulong value_3 = min(end, first + 256);
        ulong slot = first;
        uint total_2 = temporary.identity;
        while (slot < value_3) {
            const ulong stop = slot + min(value_3 - slot, 32UL);
            uint own = temporary.identity;
            const ulong full = min(stop, Runs_full_count_u32_u32_0(&temporary));
            while (slot < (full > 7 ? full - 7 : 0)) {
                for (ulong at = 0; at < 8; at++) {
                    own = Runs_full_step_u32_u32_0(&temporary, own, slot + at);
                }
                slot += 8;
            }
            while (slot < stop) {
                own = Runs_step_u32_u32_0(&temporary, own, slot);
                slot++;
            }
            total_2 = min(total_2, own);
        }
        total = min(total, total_2);
        first += 256;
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
#ifdef OXCL_KNOWN
    OXCL_FIX(0, x_offset); OXCL_FIX(1, x_len); OXCL_FIX(2, order_argument.negative);
    OXCL_FIX(3, order_argument.positive); OXCL_FIX(4, infinity); OXCL_FIX(5, least_offset); OXCL_FIX(6, least_len);
#endif
#ifdef OXCL_NO_OFFSETS
    x_offset = 0; least_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    x += x_offset;
    least += least_offset;

    Order_u32 order = {.negative = order_argument.negative, .positive = order_argument.positive};
    reduce_chunk_u32_u32_1_0(x, x_len, least, least_len, UINT_MAX, &infinity, &order);
}
