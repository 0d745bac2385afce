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

#define OXCL_PROVED(claim) (!((ulong)OXCL_UNPROVED >> (claim) & 1))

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

// PoCL sends all items one way at a branch next to a conditional barrier, unless another barrier separates the two.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OXCL_REJOIN() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_REJOIN()
#endif

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0]);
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

__attribute__((always_inline))
static uint oxcl_subgroup_lane(void) {
#if defined(OXCL_PTX)
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)) % 32;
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
    return ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)) + 31) / 32;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return get_num_sub_groups();
#endif
    return (get_local_size(0) * get_local_size(1) * get_local_size(2));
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
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)) / 32;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return get_sub_group_id();
#endif
    return ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
#endif
}

__attribute__((always_inline))
static uint oxcl_shuffle(uint value, uint lane) {
#if defined(OXCL_PTX)
    const uint index = ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
    const uint lanes = (get_local_size(0) * get_local_size(1) * get_local_size(2)) - index / 32 * 32;
    const uint members = lanes < 32 ? (1u << lanes) - 1 : UINT_MAX;
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(value) : "r"(lane), "r"(members));
    return value;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return OXCL_SHUFFLE(value, lane);
#endif
    return value;
#endif
}

__kernel void group_totals(
    __global const uint *restrict values, ulong values_offset, ulong values_len,
    __global ulong *restrict totals, ulong totals_offset, ulong totals_len,
    __local ulong16 *group_scratch,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, values_offset); OXCL_FIX(1, values_len); OXCL_FIX(2, totals_offset); OXCL_FIX(3, totals_len);
#endif
    OXCL_START();
    __local uint group_failed[2];
    __local ulong *const scratch = (__local ulong *)group_scratch;
    values += values_offset;
    totals += totals_offset;

    uint turn = 0;
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {
        group_failed[0] = 0;
        group_failed[1] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int values_len32 = (int)values_len;
    const int totals_len32 = (int)totals_len;
    uint mine = 0;
    if (oxcl_in_range(work)) {
        if (!OXCL_PROVED(0) && (int)get_global_id(0) >= values_len32) {
            oxcl_fail(fault, 1, values_len, get_global_id(0));
            atomic_xchg(&group_failed[turn], 1u);
            goto done;
        }
        mine = values[(int)get_global_id(0)];
    } else {
        mine = 0;
    }
done:;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (group_failed[turn] != 0) return;
    turn ^= 1;
    const uint lane = (uint)(int)oxcl_subgroup_lane();
    const int items = (int)get_local_size(0) * (int)get_local_size(1) * (int)get_local_size(2);
    const uint result = (ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == (ulong)items ? oxcl_subgroup_size()
        : (uint)min((ulong)oxcl_subgroup_size(), (ulong)items - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size());
    ulong total = (ulong)mine;
    uint step = 1;
    while (step < oxcl_subgroup_size()) {
        const uint from = lane + step < result ? lane + step : lane;
        const uint subgroup_shuffle = oxcl_shuffle((uint)total, from);
        const uint subgroup_shuffle_2 = oxcl_shuffle((uint)(total >> 32), from);
        if (lane + step < result) {
            total += ((ulong)subgroup_shuffle_2 << 32) | (ulong)subgroup_shuffle;
        }
        step *= 2;
    }
    const bool by_first_item = oxcl_subgroup_size() == 1;
    const bool leads = (int)oxcl_subgroup_lane() == 0;
    if (leads) {
        scratch[(int)oxcl_subgroup_id()] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!by_first_item || (leads && (int)oxcl_subgroup_id() == 0)) {
        total = scratch[0];
        for (int other = 1; other < (int)oxcl_subgroup_count(); other++) {
            total += scratch[other];
        }
        if (by_first_item) {
            scratch[0] = total;
        }
    }
    OXCL_REJOIN();
    if (by_first_item) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        total = scratch[0];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const ulong ours = total;
    if ((int)get_local_id(0) == 0) {
        if (!OXCL_PROVED(1) && (int)get_group_id(0) >= totals_len32) {
            oxcl_fail(fault, 2, totals_len, get_group_id(0));
            goto done_2;
        }
        totals[(int)get_group_id(0)] = ours;
    }
done_2:;
    OXCL_REJOIN();
}
