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

#define OWN 0x40000000u
#define RADIX 256UL
#define TEAM 32
#define TEAM_2 32UL
#define RADIX_2 256
#define TEAMS 8
#define LAG 2
#define WINDOW 4
#define SO_FAR 0x80000000u
#define NUMBER 0x3fffffffu
#define BATCH 4
#define GROUP 256

typedef struct {
    __global uint *start;
    ulong len;
} slice_global_uint;

typedef struct {
    slice_global_uint states;
    uint start;
} LookBack;

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    Order_u32 order;
    uint shift;
} Digit_u32;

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

static void LookBack_publish(const LookBack *self, uint state) {
    const slice_global_uint slice = {self->states.start, self->states.len};
    if (get_global_id(0) < slice.len) {
        oxcl_store_global_uint(&slice.start[get_global_id(0)], state);
    }
}

static void LookBack_announce(const LookBack *self, uint count) {
    LookBack_publish(self, OWN | count);
}

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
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

    const int keys_len32 = (int)keys_len;
    const int values_words_len32 = (int)values_words_len;
    const int values_bytes_len32 = (int)values_bytes_len;
    const int values_words_out_len32 = (int)values_words_out_len;
    const int values_bytes_out_len32 = (int)values_bytes_out_len;
    const int values_width32 = (int)values_width;
    const ulong index = (ulong)(digit.shift / 8) * RADIX + get_local_id(0);
    uint start;
    if (index < starts_len) {
        const uint start_2 = starts[(int)index];
        start = start_2;
    } else {
        start = 0;
    }
    LookBack places = {.states = {states, states_len}, .start = start};
    const int start_2 = (int)get_group_id(0) * 8192;
    const Order_u32 order = {.negative = digit.order.negative, .positive = digit.order.positive};
    const uint shift = digit.shift;
    const int me = (int)get_local_id(0);
    const int first = (int)((uint)me / 32) * 32 * TEAM + (int)((uint)me % 32);
    const int start_3 = min(start_2, keys_len32);
    int value_len;
    __global const uint *part_u32;
    if (start_3 <= keys_len32) {
        value_len = keys_len32 - start_3;
        part_u32 = keys + start_3;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    int part_u32_len = min(8192, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    const uint if_positive = 0xffffffffu ^ order.positive;
    uint own[32];
    column_u32_32(part_u32, (ulong)part_u32_len, (ulong)first, TEAM_2,
        if_positive > 0x7fffffff ? 0xffffffffu ^ order.negative : if_positive, own);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int i = me;
    while (i < 2048) {
        shared.counters[i] = 0;
        i = i + 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int row = 0; row < 32; row++) {
        const uint bits = own[row];
        own[row] = bits ^ (bits > 0x7fffffff ? order.negative : order.positive);
        atomic_add(&shared.counters[(int)((uint)me / 32) * RADIX_2 + (int)(uchar)(own[row] >> shift)], 1u);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint count = 0;
    for (int team = 0; team < TEAMS; team++) {
        count += oxcl_load_local_uint(&shared.counters[team * RADIX_2 + me]);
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
    if (oxcl_subgroup_lane() == ((ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
            : (uint)min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size())) - 1) {
        shared_2.scratch[(int)oxcl_subgroup_id()] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint sum_2 = 0;
    if (oxcl_subgroup_size() == 1) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        if ((int)oxcl_subgroup_id() == 0) {
            for (int other = 0; other < (int)oxcl_subgroup_count(); other++) {
                const uint old = *(volatile __local uint *)&shared_2.scratch[other];
                shared_2.scratch[other] = sum_2;
                sum_2 += old;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        sum_2 = *(volatile __local uint *)&shared_2.scratch[(int)oxcl_subgroup_id()];
        OXCL_NO_MERGE();
    } else {
        OXCL_REJOIN();
        for (int other = 0; other < (int)oxcl_subgroup_count(); other++) {
            if (other < (int)oxcl_subgroup_id()) {
                sum_2 += *(volatile __local uint *)&shared_2.scratch[other];
            }
        }
        OXCL_REJOIN();
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint first_slot = sum_2 + (sum - count);
    uint next = first_slot;
    for (int team = 0; team < TEAMS; team++) {
        const int index_2 = team * RADIX_2 + me;
        const uint of_team = oxcl_load_local_uint(&shared.counters[index_2]);
        oxcl_store_local_uint(&shared.counters[index_2], next);
        next += of_team;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint slots[32] = {0};
    OXCL_REJOIN();
    if (oxcl_subgroup_size() == 32) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        #pragma unroll
        for (int row = 0; row < 32; row++) {
            const uint zero = (row < LAG ? next : slots[(uint)(row - LAG) % 32]) >> 16;
            const uint digit_2 = (uint)(uchar)(own[row] >> shift) | zero;
            uint peers = (uint)oxcl_ballot(digit_2 & 1) ^ ((digit_2 & 1) == 0 ? UINT_MAX : 0);
            const int index_2 = (int)((uint)get_local_id(0) / 32) * RADIX_2 + (int)(digit_2 % 256);
            const uint earlier = oxcl_load_local_uint(&shared.counters[index_2]);
            for (uint bit = 1; bit < 8; bit++) {
                peers &= (uint)oxcl_ballot(digit_2 & (1u << bit)) ^ ((digit_2 & (1u << bit)) == 0 ? UINT_MAX : 0);
            }
            oxcl_store_local_uint(&shared.counters[index_2], earlier + popcount(peers));
            slots[row] = earlier + popcount(peers & ((1u << ((uint)get_local_id(0) % 32)) - 1));
        }
        OXCL_REJOIN();
        OXCL_NO_MERGE();
    } else {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        int j = me;
        while (j < 2048) {
            shared_2.marks[j] = 0;
            j = j + 256;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        OXCL_NO_MERGE();
        OXCL_BARRIER_LOOP
        for (int row = 0; row < 32; row++) {
            const uint own_2 = 1u << ((uint)get_local_id(0) % 32);
            OXCL_REJOIN();
            const int at = (int)((uint)get_local_id(0) / 32) * RADIX_2 + (int)((uint)(uchar)(own[row] >> shift) % 256);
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
    for (int row = 0; row < 32; row++) {
        shared.sorted[slots[row] % 8192] = own[row];
    }
    uint before = 0;
    ulong at = get_global_id(0) - RADIX;
    for (;;) {
        __global uint *const value = places.states.start;
        const ulong value_len_2 = places.states.len;
        uint states_2[4] = {0};
        #pragma unroll
        for (int back = 0; back < WINDOW; back++) {
            const ulong value_2 = at - (ulong)(back * RADIX_2);
            uint atomic_load_;
            if (value_2 < value_len_2) {
                atomic_load_ = oxcl_load_global_uint(&value[(uint)value_2]);
            } else {
                atomic_load_ = SO_FAR;
            }
            states_2[back] = atomic_load_;
        }
        #pragma unroll
        for (int back = 0; back < WINDOW; back++) {
            before += states_2[back] & NUMBER;
            if (states_2[back] >= SO_FAR) goto done;
            if (states_2[back] < OWN) break;
            at -= RADIX;
        }
    }
done:;
    LookBack_publish(&places, SO_FAR | (before + count));
    shifts[me] = places.start + before - first_slot;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint targets[32] = {0};
    #pragma unroll
    for (int batch = 0; batch < 8; batch++) {
        uint keys_2[4];
        #pragma unroll
        for (int at_2 = 0; at_2 < 4; at_2++) {
            keys_2[at_2] = *(volatile __local uint *)&shared.sorted[(batch * BATCH + at_2) * GROUP + me];
        }
        #pragma unroll
        for (int at_2 = 0; at_2 < BATCH; at_2++) {
            targets[batch * BATCH + at_2] = *(volatile __local uint *)&shifts[(uint)(uchar)(keys_2[at_2] >> shift)
                % 256] + (uint)((batch * BATCH + at_2) * GROUP + me);
        }
        #pragma unroll
        for (int at_2 = 0; at_2 < BATCH; at_2++) {
            const uint key = keys_2[at_2];
            const uint if_positive_2 = key ^ order.positive;
            put_u32(out, out_len, (ulong)targets[batch * BATCH + at_2],
                if_positive_2 > 0x7fffffff ? key ^ order.negative : if_positive_2);
        }
    }
    OXCL_REJOIN();
    if (values_width > 1 || values_bytes_len32 != 0) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        const int value = 8192 - me;
        const int i_end = value == 0 ? 0 : (int)((uint)(value - 1) / 256) + 1;
        for (int j = 0; j < i_end; j++) {
            const int slot = me + j * GROUP;
            shared_2.digits[slot] = (uchar)(shared.sorted[slot] >> shift);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        #pragma unroll
        for (int row = 0; row < 32; row++) {
            shared.sources[slots[row] % 8192] = (ushort)(first + row * TEAM);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const int i_end_2 = value == 0 ? 0 : (int)((uint)(value - 1) / 256) + 1;
        for (int j = 0; j < i_end_2; j++) {
            const int slot = me + j * GROUP;
            const int from = start_2 + (int)*(volatile __local ushort *)&shared.sources[slot];
            const uint to = *(volatile __local uint *)&shifts[(uint)*(volatile __local uchar *)&shared_2.digits[slot]
                % 256] + (uint)slot;
            const int start_4 = (int)min((ulong)to * values_width, values_words_out_len);
            int value_len_2;
            __global uint *part_mut_u32;
            if (start_4 <= values_words_out_len32) {
                value_len_2 = values_words_out_len32 - start_4;
                part_mut_u32 = values_words_out + start_4;
            } else {
                part_mut_u32 = 0;
                value_len_2 = 0;
            }
            const int len = (int)min(values_width, (ulong)value_len_2);
            int part_mut_u32_len;
            if (len <= value_len_2) {
                part_mut_u32_len = len;
            } else {
                part_mut_u32 = 0;
                part_mut_u32_len = 0;
            }
            const int start_5 = (int)min((ulong)from * values_width, values_words_len);
            int value_len_3;
            __global const uint *part_u32_2;
            if (start_5 <= values_words_len32) {
                value_len_3 = values_words_len32 - start_5;
                part_u32_2 = values_words + start_5;
            } else {
                part_u32_2 = 0;
                value_len_3 = 0;
            }
            int part_u32_len_2 = (int)min(values_width, (ulong)value_len_3);
            if (part_u32_len_2 > value_len_3) {
                part_u32_2 = 0;
                part_u32_len_2 = 0;
            }
            for (int k = 0; k < min(part_mut_u32_len, part_u32_len_2); k++) {
                const uint part = part_u32_2[k];
                part_mut_u32[k] = part;
            }
            const int start_6 = (int)min((ulong)to * values_width, values_bytes_out_len);
            int value_len_4;
            __global uchar *part_mut_u8;
            if (start_6 <= values_bytes_out_len32) {
                value_len_4 = values_bytes_out_len32 - start_6;
                part_mut_u8 = values_bytes_out + start_6;
            } else {
                part_mut_u8 = 0;
                value_len_4 = 0;
            }
            const int len_2 = (int)min(values_width, (ulong)value_len_4);
            int part_mut_u8_len;
            if (len_2 <= value_len_4) {
                part_mut_u8_len = len_2;
            } else {
                part_mut_u8 = 0;
                part_mut_u8_len = 0;
            }
            const int start_7 = (int)min((ulong)from * values_width, values_bytes_len);
            int value_len_5;
            __global const uchar *part_u8;
            if (start_7 <= values_bytes_len32) {
                value_len_5 = values_bytes_len32 - start_7;
                part_u8 = values_bytes + start_7;
            } else {
                part_u8 = 0;
                value_len_5 = 0;
            }
            int part_u8_len = (int)min(values_width, (ulong)value_len_5);
            if (part_u8_len > value_len_5) {
                part_u8 = 0;
                part_u8_len = 0;
            }
            for (int k = 0; k < min(part_mut_u8_len, part_u8_len); k++) {
                const uchar part = part_u8[k];
                part_mut_u8[k] = part;
            }
        }
        OXCL_REJOIN();
        OXCL_NO_MERGE();
    } else {
        if (values_width32 == 1) {
            OXCL_REJOIN();
            const int start_4 = min(start_2, values_words_len32);
            int value_len_2;
            __global const uint *part_u32_2;
            if (start_4 <= values_words_len32) {
                value_len_2 = values_words_len32 - start_4;
                part_u32_2 = values_words + start_4;
            } else {
                part_u32_2 = 0;
                value_len_2 = 0;
            }
            int part_u32_len_2 = min(8192, value_len_2);
            if (part_u32_len_2 > value_len_2) {
                part_u32_2 = 0;
                part_u32_len_2 = 0;
            }
            uint own_2[32];
            column_u32_32(part_u32_2, (ulong)part_u32_len_2, (ulong)first, TEAM_2, 0, own_2);
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            #pragma unroll
            for (int row = 0; row < 32; row++) {
                shared.staged[slots[row] % 8192] = own_2[row];
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            #pragma unroll
            for (int row = 0; row < 32; row++) {
                put_u32(values_words_out, values_words_out_len, (ulong)targets[row], shared.staged[row * GROUP + me]);
            }
            OXCL_REJOIN();
        }
        OXCL_REJOIN();
    }
}
