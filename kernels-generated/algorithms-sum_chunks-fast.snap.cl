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

// PoCL may send all items one way at a branch straight after a single barrier.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define barrier(fences) (barrier(fences), barrier(fences))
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

#define Sizes_CHUNK_u32_u32 8192
#define RUN 4
#define GROUP 256
#define FEW 16

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void sum_chunks_u32_256(
    __global const uint *restrict x, ulong x_offset, ulong x_len,
    __global uint *totals, ulong totals_offset, ulong totals_len,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, x_offset); OXCL_FIX(1, x_len); OXCL_FIX(2, totals_offset); OXCL_FIX(3, totals_len);
#endif
#ifdef OXCL_NO_OFFSETS
    x_offset = 0; totals_offset = 0;
#endif
    OXCL_START();
    __local uint totals_2[256];
    x += x_offset;
    totals += totals_offset;

    const int x_len32 = (int)x_len;
    const int value = (int)((uint)x_len32 / 8192) + (int)((int)((uint)x_len32 % 8192) != 0);
    const int value_2 = max((int)get_num_groups(0), 1);
    const int chunk = ((int)((uint)value / (uint)value_2) + (int)((int)((uint)value % (uint)value_2) != 0))
        * Sizes_CHUNK_u32_u32;
    const int chunk_2 = (int)((uint)chunk / 4);
    const int start = (int)get_group_id(0) * chunk_2;
    const int end = min((int)((uint)x_len32 / 4) + (int)((int)((uint)x_len32 % 4) != 0), start + chunk_2);
    int slot = start + (int)get_local_id(0);
    uint total = 0;
    while (slot < end) {
        const int stop = slot + min(end - slot, 8192);
        uint own = 0;
        const int full = min(stop, (int)((uint)x_len32 / 4));
        while (slot < (full > 1792 ? full - 1792 : 0)) {
            for (int at = 0; at < 8; at++) {
                uint run[4];
                if ((size_t)((__global const uint (*)[4])x)[slot + at * 256] % 16 == 0) {
                    const uint4 vector = ((__global const uint4 *)((__global const uint (*)[4])x)[slot + at * 256])[0];
                    run[0] = vector.s0; run[1] = vector.s1; run[2] = vector.s2; run[3] = vector.s3;
                } else {
                    #pragma unroll
                    for (int k = 0; k < 4; k++) run[k] = ((__global const uint (*)[4])x)[slot + at * 256][k];
                }
                uint own_2 = run[0];
                #pragma unroll
                for (int at_2 = 1; at_2 < RUN; at_2++) {
                    own_2 += run[at_2];
                }
                own += own_2;
            }
            slot = slot + 2048;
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
                own += element;
            }
            slot = slot + 256;
        }
        total += own;
    }
    const uint lane = oxcl_subgroup_lane();
    const uint result = (ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
        : (uint)min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size());
    uint run_2 = total;
    uint step_2 = 1;
    while (step_2 < oxcl_subgroup_size()) {
        const uint subgroup_shuffle = oxcl_shuffle(run_2, lane + step_2 < result ? lane + step_2 : lane);
        if (lane + step_2 < result) {
            run_2 += subgroup_shuffle;
        }
        step_2 *= 2;
    }
    uint total_2 = oxcl_shuffle(run_2, 0);
    uint all = 0;
    const int count = min((int)oxcl_subgroup_count(), GROUP);
    const int id = (int)(oxcl_subgroup_id() % 256);
    const bool leads = (int)oxcl_subgroup_lane() == 0;
    if (leads) {
        totals_2[id] = total_2;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (count <= FEW) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        if ((int)get_local_id(0) == 0) {
            for (int other = 0; other < count; other++) {
                all += totals_2[other];
            }
        }
        OXCL_REJOIN();
        OXCL_NO_MERGE();
    } else {
        int step = 1;
        OXCL_NO_MERGE();
        OXCL_BARRIER_LOOP
        while (step < count) {
            OXCL_REJOIN();
            const uint sum = id >= step ? totals_2[(uint)(id - step) % 256] + totals_2[id] : totals_2[id];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            if (leads) {
                totals_2[id] = sum;
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            step = step * 2;
            OXCL_REJOIN();
        }
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        all = totals_2[(uint)(count - 1) % 256];
        OXCL_REJOIN();
    }
    OXCL_REJOIN();
    total_2 = all;
    if ((int)get_local_id(0) == 0) {
        put_u32(totals, totals_len, get_group_id(0), total_2);
    }
}
