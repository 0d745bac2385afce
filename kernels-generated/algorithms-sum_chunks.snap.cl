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

#define RUN 4UL
#define Sizes_CHUNK_u32_u32 8192UL
#define GROUP 256UL
#define FEW 16UL

typedef struct {
    __global const uint *start;
    ulong len;
} slice_global_uint;

typedef struct {
    slice_global_uint x;
    uint identity;
} Runs_u32_u32_0;

static ulong Runs_count_u32_u32_0(const Runs_u32_u32_0 *self) {
    const slice_global_uint value = {self->x.start, self->x.len};
    return value.len / RUN + (ulong)(value.len % RUN != 0);
}

static ulong Runs_full_count_u32_u32_0(const Runs_u32_u32_0 *self) {
    return self->x.len / RUN;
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
    uint own = run[0];
    #pragma unroll
    for (ulong at = 1; at < RUN; at++) {
        own += run[at];
    }
    return total + own;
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
        value += element;
    }
    return value;
}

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

    const ulong value = x_len / Sizes_CHUNK_u32_u32 + (ulong)(x_len % Sizes_CHUNK_u32_u32 != 0);
    const ulong value_2 = max((ulong)get_num_groups(0), 1UL);
    const ulong chunk = (value / value_2 + (ulong)(value % value_2 != 0)) * Sizes_CHUNK_u32_u32;
    Runs_u32_u32_0 temporary = {.x = {x, x_len}, .identity = 0};
    const ulong chunk_2 = chunk / RUN;
    const ulong start = get_group_id(0) * chunk_2;
    const ulong end = min(Runs_count_u32_u32_0(&temporary), start + chunk_2);
    ulong slot = start + get_local_id(0);
    uint total = temporary.identity;
    while (slot < end) {
        const ulong stop = slot + min(end - slot, 8192UL);
        uint own = temporary.identity;
        const ulong full = min(stop, Runs_full_count_u32_u32_0(&temporary));
        while (slot < (full > 1792 ? full - 1792 : 0)) {
            for (ulong at = 0; at < 8; at++) {
                own = Runs_full_step_u32_u32_0(&temporary, own, slot + at * 256);
            }
            slot += 2048;
        }
        while (slot < stop) {
            own = Runs_step_u32_u32_0(&temporary, own, slot);
            slot += 256;
        }
        total += own;
    }
    const uint lane = oxcl_subgroup_lane();
    const ulong result = (ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
        : min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size());
    uint run = total;
    uint step_2 = 1;
    while (step_2 < oxcl_subgroup_size()) {
        const uint subgroup_shuffle = oxcl_shuffle(run, lane + step_2 < (uint)result ? lane + step_2 : lane);
        if (lane + step_2 < (uint)result) {
            run += subgroup_shuffle;
        }
        step_2 *= 2;
    }
    uint total_2 = oxcl_shuffle(run, 0);
    uint all = temporary.identity;
    const ulong count = min((ulong)oxcl_subgroup_count(), GROUP);
    const ulong id = oxcl_subgroup_id() % GROUP;
    const bool leads = oxcl_subgroup_lane() == 0;
    if (leads) {
        totals_2[id] = total_2;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (count <= FEW) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        if (get_local_id(0) == 0) {
            for (ulong other = 0; other < count; other++) {
                all += totals_2[other];
            }
        }
        OXCL_REJOIN();
        OXCL_NO_MERGE();
    } else {
        ulong step = 1;
        OXCL_NO_MERGE();
        OXCL_BARRIER_LOOP
        while (step < count) {
            OXCL_REJOIN();
            const uint sum = id >= step ? totals_2[(id - step) % GROUP] + totals_2[id] : totals_2[id];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            if (leads) {
                totals_2[id] = sum;
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            step *= 2;
        }
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        all = totals_2[(count - 1) % GROUP];
    }
    OXCL_REJOIN();
    total_2 = all;
    if (get_local_id(0) == 0) {
        put_u32(totals, totals_len, get_group_id(0), total_2);
    }
}
