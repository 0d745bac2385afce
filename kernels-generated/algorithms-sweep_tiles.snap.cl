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

#if defined(OXCL_BPERMUTE)
#define OXCL_NATIVE (get_max_sub_group_size() <= OXCL_BPERMUTE)
#define OXCL_SHUFFLE(value, lane) __builtin_amdgcn_ds_bpermute((lane) * 4, value)
#elif defined(OXCL_SUBGROUPS)
// The device's own sub-groups are used only where they are sure to follow the order of the items.
#define OXCL_NATIVE (get_max_sub_group_size() <= 64 && (get_local_size(1) * get_local_size(2) == 1 \
    || (get_local_size(0) % get_max_sub_group_size() == 0 && popcount(get_local_size(0) * get_local_size(1)) == 1)))
#ifdef cl_intel_subgroups
#define OXCL_SHUFFLE intel_sub_group_shuffle
#else
#define OXCL_SHUFFLE sub_group_shuffle
#endif
#endif

// This keeps PoCL from making one barrier of those on two paths.
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__SPIR__)
#define OXCL_NO_MERGE() __asm__("" : : "i"(__LINE__))
#else
#define OXCL_NO_MERGE()
#endif

// PoCL sends all items one way at a branch next to a conditional barrier, unless another barrier separates the two.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OXCL_REJOIN() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_REJOIN()
#endif

#ifdef OXCL_FEW_BARRIERS
#define OXCL_BARRIER_LOOP _Pragma("nounroll")
#else
#define OXCL_BARRIER_LOOP
#endif

static void oxcl_store_global_uint(volatile __global uint *p, uint value) {
#ifdef OXCL_PTX
    asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" : : "l"(p), "r"(value) : "memory");
#elif defined(OXCL_PLAIN_ATOMICS)
    *p = value;
#else
    atomic_xchg(p, value);
#endif
}

static uint oxcl_load_global_uint(volatile __global uint *p) {
#ifdef OXCL_PTX
    uint value;
    asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
    return value;
#elif defined(OXCL_PLAIN_ATOMICS)
    return *p;
#else
    return atomic_add(p, 0);
#endif
}

static uint oxcl_load_local_uint(volatile __local uint *p) {
#if defined(OXCL_PTX) || defined(OXCL_PLAIN_ATOMICS)
    return *p;
#else
    return atomic_add(p, 0);
#endif
}

__attribute__((always_inline))
static uint oxcl_subgroup_lane(void) {
#if defined(OXCL_PTX)
    return (uint)get_local_id(0) % 32;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return get_sub_group_local_id();
#endif
    return 0;
#endif
}

__attribute__((always_inline))
static uint oxcl_subgroup_size(void) {
#if defined(OXCL_PTX)
    return 32;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return get_max_sub_group_size();
#endif
    return 1;
#endif
}

__attribute__((always_inline))
static uint oxcl_shuffle(uint value, uint lane) {
#if defined(OXCL_PTX)
    const uint members = UINT_MAX;
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(value) : "r"(lane), "r"(members));
    return value;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return OXCL_SHUFFLE(value, lane);
#endif
    return value;
#endif
}

__attribute__((always_inline))
static uint oxcl_subgroup_count(void) {
#if defined(OXCL_PTX)
    return ((uint)256 + 31) / 32;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return get_num_sub_groups();
#endif
    return 256;
#endif
}

__attribute__((always_inline))
static uint oxcl_subgroup_id(void) {
#if defined(OXCL_PTX)
    return (uint)get_local_id(0) / 32;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return get_sub_group_id();
#endif
    return get_local_id(0);
#endif
}

static void oxcl_store_local_uint(volatile __local uint *p, uint value) {
#if defined(OXCL_PTX) || defined(OXCL_PLAIN_ATOMICS)
    *p = value;
#else
    atomic_xchg(p, value);
#endif
}

__attribute__((always_inline))
static ulong oxcl_ballot(uint vote) {
#if defined(OXCL_PTX)
    const uint members = UINT_MAX;
    uint votes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
        : "=r"(votes) : "r"(vote), "r"(members));
    return votes;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return sub_group_reduce_add((ulong)(vote != 0) << get_sub_group_local_id());
#endif
    return vote != 0;
#endif
}

#define OWN 0x40000000u
#define RADIX 256UL
#define WINDOW 4UL
#define SO_FAR 0x80000000u
#define NUMBER 0x3fffffffu
#define TEAM 32UL
#define TEAMS 8UL
#define LAG 2UL
#define BATCH 4UL
#define GROUP 256UL

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    __global uint *start;
    ulong len;
} slice_global_uint;

typedef struct {
    slice_global_uint states;
    uint start;
} LookBack;

typedef struct {
    Order_u32 order;
    uint shift;
} Digit_u32;

static uint Order_bits_u32(Order_u32 self, uint key) {
    const uint if_positive = key ^ self.positive;
    if (if_positive > 0x7fffffff) return key ^ self.negative;
    return if_positive;
}

static void column_u32_32(__global const uint *tile, ulong tile_len, ulong first, ulong stride, uint pad,
        uint *result) {
    const ulong start = min(first, tile_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start <= tile_len) {
        value_len = tile_len - start;
        part_u32 = tile + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(32 * stride, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    uint all[32];
    for (int k = 0; k < 32; k++) all[k] = pad;
    if (part_u32_len > 31 * stride) {
        #pragma unroll
        for (ulong row = 0; row < 32; row++) {
            const ulong index = row * stride;
            if (index < part_u32_len) {
                const uint element = part_u32[index];
                all[row] = element;
            }
        }
    } else {
        #pragma unroll
        for (ulong row = 0; row < 32; row++) {
            const ulong index = row * stride;
            if (index < part_u32_len) {
                const uint element = part_u32[index];
                all[row] = element;
            }
        }
    }
    for (int k = 0; k < 32; k++) result[k] = all[k];
}

static uint Order_key_u32(Order_u32 self, uint bits) {
    return bits ^ (bits > 0x7fffffff ? self.negative : self.positive);
}

static void LookBack_publish(const LookBack *self, uint state) {
    const slice_global_uint slice = {self->states.start, self->states.len};
    if (get_global_id(0) < slice.len) {
        oxcl_store_global_uint(&slice.start[get_global_id(0)], state);
    }
}

static void LookBack_announce(const LookBack *self, uint count) {
    LookBack_publish(self, OWN | count);
}

static uint LookBack_claim(const LookBack *self, uint count) {
    uint before = 0;
    ulong at = get_global_id(0) - RADIX;
    for (;;) {
        const slice_global_uint value = {self->states.start, self->states.len};
        uint states[4] = {0};
        #pragma unroll
        for (ulong back = 0; back < WINDOW; back++) {
            const ulong value_2 = at - back * RADIX;
            uint atomic_load_;
            if (value_2 < value.len) {
                atomic_load_ = oxcl_load_global_uint(&value.start[value_2]);
            } else {
                atomic_load_ = SO_FAR;
            }
            states[back] = atomic_load_;
        }
        #pragma unroll
        for (ulong back = 0; back < WINDOW; back++) {
            before += states[back] & NUMBER;
            if (states[back] >= SO_FAR) goto done;
            if (states[back] < OWN) break;
            at -= RADIX;
        }
    }
done:;
    LookBack_publish(self, SO_FAR | (before + count));
    return self->start + before;
}

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

static void carry_u32(__global const uint *parts, ulong parts_len, ulong from, __global uint *out, ulong out_len,
        ulong to, ulong width) {
    const ulong start = min(to * width, out_len);
    ulong value_len;
    __global uint *part_mut_u32;
    if (start <= out_len) {
        value_len = out_len - start;
        part_mut_u32 = out + start;
    } else {
        part_mut_u32 = 0;
        value_len = 0;
    }
    const ulong len = min(width, value_len);
    ulong part_mut_u32_len;
    if (len <= value_len) {
        part_mut_u32_len = len;
    } else {
        part_mut_u32 = 0;
        part_mut_u32_len = 0;
    }
    const ulong start_2 = min(from * width, parts_len);
    ulong value_len_2;
    __global const uint *part_u32;
    if (start_2 <= parts_len) {
        value_len_2 = parts_len - start_2;
        part_u32 = parts + start_2;
    } else {
        part_u32 = 0;
        value_len_2 = 0;
    }
    ulong part_u32_len = min(width, value_len_2);
    if (part_u32_len > value_len_2) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    for (ulong i = 0; i < min(part_mut_u32_len, part_u32_len); i++) {
        const uint part = part_u32[i];
        part_mut_u32[i] = part;
    }
}

static void carry_u8(__global const uchar *parts, ulong parts_len, ulong from, __global uchar *out, ulong out_len,
        ulong to, ulong width) {
    const ulong start = min(to * width, out_len);
    ulong value_len;
    __global uchar *part_mut_u8;
    if (start <= out_len) {
        value_len = out_len - start;
        part_mut_u8 = out + start;
    } else {
        part_mut_u8 = 0;
        value_len = 0;
    }
    const ulong len = min(width, value_len);
    ulong part_mut_u8_len;
    if (len <= value_len) {
        part_mut_u8_len = len;
    } else {
        part_mut_u8 = 0;
        part_mut_u8_len = 0;
    }
    const ulong start_2 = min(from * width, parts_len);
    ulong value_len_2;
    __global const uchar *part_u8;
    if (start_2 <= parts_len) {
        value_len_2 = parts_len - start_2;
        part_u8 = parts + start_2;
    } else {
        part_u8 = 0;
        value_len_2 = 0;
    }
    ulong part_u8_len = min(width, value_len_2);
    if (part_u8_len > value_len_2) {
        part_u8 = 0;
        part_u8_len = 0;
    }
    for (ulong i = 0; i < min(part_mut_u8_len, part_u8_len); i++) {
        const uchar part = part_u8[i];
        part_mut_u8[i] = part;
    }
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void sweep_tiles_u32(
    __global const uint *restrict keys, ulong keys_offset, ulong keys_len,
    __global uint *states, ulong states_offset, ulong states_len,
    Digit_u32 digit,
    __global const uint *restrict starts, ulong starts_offset, ulong starts_len,
    __global uint *out, ulong out_offset, ulong out_len,
    __global const uint *restrict values_words, ulong values_words_offset, ulong values_words_len,
    __global const uchar *restrict values_bytes, ulong values_bytes_offset, ulong values_bytes_len,
    __global uint *values_words_out, ulong values_words_out_offset, ulong values_words_out_len,
    __global uchar *values_bytes_out, ulong values_bytes_out_offset, ulong values_bytes_out_len,
    ulong values_width,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len); OXCL_FIX(2, states_offset); OXCL_FIX(3, states_len);
    OXCL_FIX(4, digit.order.negative); OXCL_FIX(5, digit.order.positive); OXCL_FIX(6, digit.shift);
    OXCL_FIX(7, starts_offset); OXCL_FIX(8, starts_len); OXCL_FIX(9, out_offset); OXCL_FIX(10, out_len);
    OXCL_FIX(11, values_words_offset); OXCL_FIX(12, values_words_len); OXCL_FIX(13, values_bytes_offset);
    OXCL_FIX(14, values_bytes_len); OXCL_FIX(15, values_words_out_offset); OXCL_FIX(16, values_words_out_len);
    OXCL_FIX(17, values_bytes_out_offset); OXCL_FIX(18, values_bytes_out_len); OXCL_FIX(19, values_width);
#endif
#ifdef OXCL_NO_OFFSETS
    keys_offset = 0; states_offset = 0; starts_offset = 0; out_offset = 0; values_words_offset = 0;
    values_bytes_offset = 0; values_words_out_offset = 0; values_bytes_out_offset = 0;
#endif
    OXCL_START();
    __local union {
        uint sorted[8192];
        uint staged[8192];
        ushort sources[8192];
        uint counters[2048];
    } shared;
    __local union {
        uint marks[2048];
        uchar digits[8192];
        uint scratch[256];
    } shared_2;
    __local uint shifts[256];
    keys += keys_offset;
    states += states_offset;
    starts += starts_offset;
    out += out_offset;
    values_words += values_words_offset;
    values_bytes += values_bytes_offset;
    values_words_out += values_words_out_offset;
    values_bytes_out += values_bytes_out_offset;

    const ulong index = (ulong)digit.shift / 8 * RADIX + get_local_id(0);
    uint start;
    if (index < starts_len) {
        const uint start_2 = starts[index];
        start = start_2;
    } else {
        start = 0;
    }
    LookBack places = {.states = {states, states_len}, .start = start};
    const ulong start_2 = get_group_id(0) * 8192UL;
    const Order_u32 order = {.negative = digit.order.negative, .positive = digit.order.positive};
    const uint shift = digit.shift;
    const ulong me = get_local_id(0);
    const ulong first = me / TEAM * 32 * TEAM + me % TEAM;
    const ulong start_3 = min(start_2, keys_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start_3 <= keys_len) {
        value_len = keys_len - start_3;
        part_u32 = keys + start_3;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(8192UL, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    const uint Order_bits_u32_result = Order_bits_u32(order, UINT_MAX);
    uint own[32];
    column_u32_32(part_u32, part_u32_len, first, TEAM, Order_bits_u32_result, own);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ulong i = get_local_id(0);
    while (i < 2048) {
        shared.counters[i] = 0;
        i += 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (ulong row = 0; row < 32; row++) {
        own[row] = Order_key_u32(order, own[row]);
        atomic_add(&shared.counters[me / TEAM * RADIX + (ulong)(uchar)(own[row] >> shift)], 1u);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint count = 0;
    for (ulong team = 0; team < TEAMS; team++) {
        count += oxcl_load_local_uint(&shared.counters[team * RADIX + me]);
    }
    LookBack_announce(&places, count);
    const uint lane = oxcl_subgroup_lane();
    uint sum = count;
    uint step = 1;
    while (step < oxcl_subgroup_size()) {
        const uint subgroup_shuffle = oxcl_shuffle(sum, lane >= step ? lane - step : lane);
        if (lane >= step) {
            sum = subgroup_shuffle + sum;
        }
        step *= 2;
    }
    if (oxcl_subgroup_lane() == (uint)((ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
            : min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size())) - 1) {
        shared_2.scratch[oxcl_subgroup_id()] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint sum_2 = 0;
    if (oxcl_subgroup_size() == 1) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        if (oxcl_subgroup_id() == 0) {
            for (ulong other = 0; other < oxcl_subgroup_count(); other++) {
                const uint old = *(volatile __local uint *)&shared_2.scratch[other];
                shared_2.scratch[other] = sum_2;
                sum_2 += old;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        sum_2 = *(volatile __local uint *)&shared_2.scratch[oxcl_subgroup_id()];
        OXCL_NO_MERGE();
    } else {
        OXCL_REJOIN();
        for (ulong other = 0; other < oxcl_subgroup_count(); other++) {
            if (other < oxcl_subgroup_id()) {
                sum_2 += *(volatile __local uint *)&shared_2.scratch[other];
            }
        }
        OXCL_REJOIN();
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint first_slot = sum_2 + (sum - count);
    uint next = first_slot;
    for (ulong team = 0; team < TEAMS; team++) {
        const ulong index_2 = team * RADIX + me;
        const uint of_team = oxcl_load_local_uint(&shared.counters[index_2]);
        oxcl_store_local_uint(&shared.counters[index_2], next);
        next += of_team;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint slots[32] = {0};
    OXCL_REJOIN();
    if (oxcl_subgroup_size() == TEAM) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        #pragma unroll
        for (ulong row = 0; row < 32; row++) {
            const uint zero = (row < LAG ? next : slots[(row - LAG) % 32]) >> 16;
            const uint digit_2 = (uint)(uchar)(own[row] >> shift) | zero;
            uint peers = (uint)oxcl_ballot(digit_2 & 1) ^ ((digit_2 & 1) == 0 ? UINT_MAX : 0);
            const ulong index_2 = get_local_id(0) / TEAM * RADIX + (ulong)digit_2 % RADIX;
            const uint earlier = oxcl_load_local_uint(&shared.counters[index_2]);
            for (uint bit = 1; bit < 8; bit++) {
                peers &= (uint)oxcl_ballot(digit_2 & (1u << bit)) ^ ((digit_2 & (1u << bit)) == 0 ? UINT_MAX : 0);
            }
            oxcl_store_local_uint(&shared.counters[index_2], earlier + popcount(peers));
            slots[row] = earlier + popcount(peers & ((1u << (get_local_id(0) % TEAM)) - 1));
        }
        OXCL_REJOIN();
        OXCL_NO_MERGE();
    } else {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        ulong j = get_local_id(0);
        while (j < 2048) {
            shared_2.marks[j] = 0;
            j += 256;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        OXCL_NO_MERGE();
        OXCL_BARRIER_LOOP
        for (ulong row = 0; row < 32; row++) {
            const uint own_2 = 1u << (get_local_id(0) % TEAM);
            const ulong at = get_local_id(0) / TEAM * RADIX + (ulong)(uchar)(own[row] >> shift) % RADIX;
            OXCL_REJOIN();
            atomic_or(&shared_2.marks[at], own_2);
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            const uint peers = oxcl_load_local_uint(&shared_2.marks[at]);
            const uint earlier = oxcl_load_local_uint(&shared.counters[at]);
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            const uint before = popcount(peers & (own_2 - 1));
            if (before == 0) {
                oxcl_store_local_uint(&shared.counters[at], earlier + popcount(peers));
                oxcl_store_local_uint(&shared_2.marks[at], 0u);
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            slots[row] = earlier + before;
        }
        OXCL_NO_MERGE();
        OXCL_REJOIN();
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (ulong row = 0; row < 32; row++) {
        shared.sorted[(ulong)slots[row] % 8192] = own[row];
    }
    shifts[me] = LookBack_claim(&places, count) - first_slot;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint targets[32] = {0};
    #pragma unroll
    for (ulong batch = 0; batch < 8; batch++) {
        uint keys_2[4];
        #pragma unroll
        for (ulong at = 0; at < 4; at++) {
            keys_2[at] = *(volatile __local uint *)&shared.sorted[(batch * BATCH + at) * GROUP + me];
        }
        #pragma unroll
        for (ulong at = 0; at < BATCH; at++) {
            targets[batch * BATCH + at] = *(volatile __local uint *)&shifts[(ulong)(uchar)(keys_2[at] >> shift) % RADIX]
                + (uint)((batch * BATCH + at) * GROUP + me);
        }
        #pragma unroll
        for (ulong at = 0; at < BATCH; at++) {
            put_u32(out, out_len, (ulong)targets[batch * BATCH + at], Order_bits_u32(order, keys_2[at]));
        }
    }
    OXCL_REJOIN();
    if (values_width > 1 || values_bytes_len != 0) {
        OXCL_NO_MERGE();
        const ulong value = 8192 - me;
        OXCL_REJOIN();
        const ulong i_end = value == 0 ? 0 : (value - 1) / GROUP + 1;
        for (ulong j = 0; j < i_end; j++) {
            const ulong slot = me + j * GROUP;
            shared_2.digits[slot] = (uchar)(shared.sorted[slot] >> shift);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        #pragma unroll
        for (ulong row = 0; row < 32; row++) {
            shared.sources[(ulong)slots[row] % 8192] = (ushort)(first + row * TEAM);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const ulong i_end_2 = value == 0 ? 0 : (value - 1) / GROUP + 1;
        for (ulong j = 0; j < i_end_2; j++) {
            const ulong slot = me + j * GROUP;
            const ulong from = start_2 + (ulong)*(volatile __local ushort *)&shared.sources[slot];
            const ulong to = (ulong)(*(volatile __local uint *)&shifts[(ulong)*(volatile __local uchar *)&shared_2.digits[slot]
                % RADIX] + (uint)slot);
            carry_u32(values_words, values_words_len, from, values_words_out, values_words_out_len, to, values_width);
            carry_u8(values_bytes, values_bytes_len, from, values_bytes_out, values_bytes_out_len, to, values_width);
        }
        OXCL_REJOIN();
        OXCL_NO_MERGE();
    } else {
        if (values_width == 1) {
            OXCL_REJOIN();
            const ulong start_4 = min(start_2, values_words_len);
            ulong value_len_2;
            __global const uint *part_u32_2;
            if (start_4 <= values_words_len) {
                value_len_2 = values_words_len - start_4;
                part_u32_2 = values_words + start_4;
            } else {
                part_u32_2 = 0;
                value_len_2 = 0;
            }
            ulong part_u32_len_2 = min(8192UL, value_len_2);
            if (part_u32_len_2 > value_len_2) {
                part_u32_2 = 0;
                part_u32_len_2 = 0;
            }
            uint own_2[32];
            column_u32_32(part_u32_2, part_u32_len_2, first, TEAM, 0, own_2);
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            #pragma unroll
            for (ulong row = 0; row < 32; row++) {
                shared.staged[(ulong)slots[row] % 8192] = own_2[row];
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            #pragma unroll
            for (ulong row = 0; row < 32; row++) {
                put_u32(values_words_out, values_words_out_len, (ulong)targets[row], shared.staged[row * GROUP + me]);
            }
            OXCL_REJOIN();
        }
        OXCL_REJOIN();
    }
}
