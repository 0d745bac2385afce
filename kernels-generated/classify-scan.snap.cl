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

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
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
    return ((uint)32 + 31) / 32;
#else
#ifdef OXCL_SUBGROUPS
    if (OXCL_NATIVE) return get_num_sub_groups();
#endif
    return 32;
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

__attribute__((reqd_work_group_size(32, 1, 1)))
__kernel void scan(
    __global const uint *restrict sizes, ulong sizes_offset, ulong sizes_len,
    __global uint *restrict starts, ulong starts_offset, ulong starts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, sizes_offset); OXCL_FIX(1, sizes_len); OXCL_FIX(2, starts_offset); OXCL_FIX(3, starts_len);
#endif
    OXCL_START();
    __local uint scratch[32];
    __local uint group_failed[2];
    sizes += sizes_offset;
    starts += starts_offset;

    uint turn = 0;
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {
        group_failed[0] = 0;
        group_failed[1] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const ulong class = get_global_id(0);
    uint result = 0;
    if (oxcl_in_range(work)) {
        if (class >= sizes_len) {
            oxcl_fail(fault, 1, sizes_len, class);
            atomic_xchg(&group_failed[turn], 1u);
            goto done;
        }
        result = sizes[class];
    } else {
        result = 0;
    }
done:;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (group_failed[turn] != 0) return;
    turn ^= 1;
    const uint lane = oxcl_subgroup_lane();
    uint sum = result;
    uint step = 1;
    while (step < oxcl_subgroup_size()) {
        const uint subgroup_shuffle = oxcl_shuffle(sum, lane >= step ? lane - step : lane);
        if (lane >= step) {
            sum = subgroup_shuffle + sum;
        }
        step *= 2;
    }
    if (oxcl_subgroup_lane() == (uint)((ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 32 ? oxcl_subgroup_size()
            : min((ulong)oxcl_subgroup_size(), 32 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size())) - 1) {
        scratch[oxcl_subgroup_id()] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint sum_2 = 0;
    if (oxcl_subgroup_size() == 1) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        if (oxcl_subgroup_id() == 0) {
            for (ulong other = 0; other < oxcl_subgroup_count(); other++) {
                const uint old = scratch[other];
                scratch[other] = sum_2;
                sum_2 += old;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        sum_2 = scratch[oxcl_subgroup_id()];
        OXCL_NO_MERGE();
    } else {
        OXCL_REJOIN();
        for (ulong other = 0; other < oxcl_subgroup_count(); other++) {
            if (other < oxcl_subgroup_id()) {
                sum_2 += scratch[other];
            }
        }
        OXCL_REJOIN();
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint start = sum_2 + (sum - result);
    if (oxcl_in_range(work)) {
        if (class >= starts_len) { oxcl_fail(fault, 2, starts_len, class); goto done_2; }
        starts[class] = start;
    }
done_2:;
    OXCL_REJOIN();
}
