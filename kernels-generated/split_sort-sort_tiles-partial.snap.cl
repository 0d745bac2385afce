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

// This keeps PoCL from making one barrier of those on two paths.
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__SPIR__)
#define OXCL_NO_MERGE() __asm__("" : : "i"(__LINE__))
#else
#define OXCL_NO_MERGE()
#endif

#ifdef OXCL_FEW_BARRIERS
#define OXCL_BARRIER_LOOP _Pragma("nounroll")
#else
#define OXCL_BARRIER_LOOP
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

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void sort_tiles(
    __global uint *keys, ulong keys_offset, ulong keys_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len);
#endif
    OXCL_START();
    __local uint scratch[256];
    __local ulong scratch_2[256];
    __local uint group_failed[2];
    keys += keys_offset;

    uint turn = 0;
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {
        group_failed[0] = 0;
        group_failed[1] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int keys_len32 = (int)keys_len;
    const int i = (int)get_global_id(0);
    uint key = 0;
    if (oxcl_in_range(work)) {
        if (!OXCL_PROVED(0) && i >= keys_len32) {
            oxcl_fail(fault, 1, keys_len, (ulong)i);
            atomic_xchg(&group_failed[turn], 1u);
            goto done;
        }
        key = *(volatile __global uint *)&keys[i];
    } else {
        key = UINT_MAX;
    }
done:;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (group_failed[turn] != 0) return;
    turn ^= 1;
    OXCL_NO_MERGE();
    OXCL_BARRIER_LOOP
    for (uint bit = 0; bit < 32; bit++) {
        const bool goes_first = (key & (1u << bit)) == 0;
        const int me = (int)get_local_id(0);
        ulong total = (ulong)goes_first;
        const uint lane = (uint)(int)oxcl_subgroup_lane();
        ulong sum = total;
        uint step = 1;
        OXCL_REJOIN();
        while (step < oxcl_subgroup_size()) {
            const uint result = lane >= step ? lane - step : lane;
            const uint subgroup_shuffle = oxcl_shuffle((uint)sum, result);
            const uint subgroup_shuffle_2 = oxcl_shuffle((uint)(sum >> 32), result);
            if (lane >= step) {
                sum = (((ulong)subgroup_shuffle_2 << 32) | (ulong)subgroup_shuffle) + sum;
            }
            step *= 2;
        }
        if ((uint)(int)oxcl_subgroup_lane()
                == ((ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
                : (uint)min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size())) - 1) {
            scratch_2[(int)oxcl_subgroup_id()] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        ulong sum_2 = 0;
        if (oxcl_subgroup_size() == 1) {
            OXCL_NO_MERGE();
            OXCL_REJOIN();
            if ((int)oxcl_subgroup_id() == 0) {
                for (int other = 0; other < (int)oxcl_subgroup_count(); other++) {
                    const ulong old = *(volatile __local ulong *)&scratch_2[other];
                    scratch_2[other] = sum_2;
                    sum_2 += old;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            sum_2 = *(volatile __local ulong *)&scratch_2[(int)oxcl_subgroup_id()];
            OXCL_NO_MERGE();
        } else {
            OXCL_REJOIN();
            for (int other = 0; other < (int)oxcl_subgroup_count(); other++) {
                if (other < (int)oxcl_subgroup_id()) {
                    sum_2 += *(volatile __local ulong *)&scratch_2[other];
                }
            }
            OXCL_REJOIN();
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const ulong firsts_before_me = sum_2 + (sum - total);
        const uint result = (ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
            : (uint)min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size());
        uint step_2 = 1;
        while (step_2 < oxcl_subgroup_size()) {
            const uint from = lane + step_2 < result ? lane + step_2 : lane;
            const uint subgroup_shuffle = oxcl_shuffle((uint)total, from);
            const uint subgroup_shuffle_2 = oxcl_shuffle((uint)(total >> 32), from);
            if (lane + step_2 < result) {
                total += ((ulong)subgroup_shuffle_2 << 32) | (ulong)subgroup_shuffle;
            }
            step_2 *= 2;
        }
        const bool by_first_item = oxcl_subgroup_size() == 1;
        const bool leads = (int)oxcl_subgroup_lane() == 0;
        if (leads) {
            scratch_2[(int)oxcl_subgroup_id()] = total;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (!by_first_item || (leads && (int)oxcl_subgroup_id() == 0)) {
            total = *(volatile __local ulong *)&scratch_2[0];
            for (int other = 1; other < (int)oxcl_subgroup_count(); other++) {
                total += *(volatile __local ulong *)&scratch_2[other];
            }
            if (by_first_item) {
                scratch_2[0] = total;
            }
        }
        OXCL_REJOIN();
        if (by_first_item) {
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            total = *(volatile __local ulong *)&scratch_2[0];
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const ulong firsts = total;
        const ulong to = goes_first ? firsts_before_me : firsts + (ulong)me - firsts_before_me;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (to >= 256) { oxcl_fail(fault, 2, 256, to); atomic_xchg(&group_failed[turn], 1u); goto done_2; }
        scratch[(int)to] = key;
    done_2:;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (group_failed[turn] != 0) return;
        turn ^= 1;
        key = *(volatile __local uint *)&scratch[me];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    OXCL_NO_MERGE();
    OXCL_REJOIN();
    if (oxcl_in_range(work)) {
        if (!OXCL_PROVED(1) && i >= keys_len32) { oxcl_fail(fault, 3, keys_len, (ulong)i); goto done_3; }
        keys[i] = key;
    }
done_3:;
    OXCL_REJOIN();
}
