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

// PoCL sends all items one way at a branch next to a conditional barrier, unless another barrier separates the two.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OXCL_REJOIN() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_REJOIN()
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

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void add_up(
    __global const long *restrict values, ulong values_offset, ulong values_len,
    __global long *restrict totals, ulong totals_offset, ulong totals_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, values_offset); OXCL_FIX(1, values_len); OXCL_FIX(2, totals_offset); OXCL_FIX(3, totals_len);
#endif
#ifdef OXCL_NO_OFFSETS
    values_offset = 0; totals_offset = 0;
#endif
    OXCL_START();
    __local long scratch[256];
    values += values_offset;
    totals += totals_offset;

    long mine = 0;
    const ulong value = values_len > get_global_id(0) ? values_len - get_global_id(0) : 0;
    const ulong i_end = value == 0 ? 0 : (value - 1) / get_global_size(0) + 1;
    for (ulong i = 0; i < i_end; i++) {
        mine += (ulong)values[get_global_id(0) + i * get_global_size(0)];
    }
    const uint lane = oxcl_subgroup_lane();
    const ulong result = (ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
        : min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size());
    long total = mine;
    uint step = 1;
    while (step < oxcl_subgroup_size()) {
        const uint from = lane + step < (uint)result ? lane + step : lane;
        const uint subgroup_shuffle = oxcl_shuffle((uint)total, from);
        const uint subgroup_shuffle_2 = oxcl_shuffle((uint)((ulong)total >> 32), from);
        if (lane + step < (uint)result) {
            total += ((ulong)subgroup_shuffle_2 << 32) | (ulong)subgroup_shuffle;
        }
        step *= 2;
    }
    const bool by_first_item = oxcl_subgroup_size() == 1;
    const bool leads = oxcl_subgroup_lane() == 0;
    if (leads) {
        scratch[oxcl_subgroup_id()] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!by_first_item || (leads && oxcl_subgroup_id() == 0)) {
        total = scratch[0];
        for (ulong other = 1; other < oxcl_subgroup_count(); other++) {
            total += (ulong)scratch[other];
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
    const long ours = total;
    if (get_local_id(0) == 0) {
        if (get_group_id(0) >= totals_len) { oxcl_fail(fault, 1, totals_len, get_group_id(0)); return; }
        totals[get_group_id(0)] = ours;
    }
}
