#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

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

static void oxcl_store_global_ulong(volatile __global ulong *p, ulong value) {
#ifdef OXCL_PTX
    asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" : : "l"(p), "l"(value) : "memory");
#elif defined(OXCL_PLAIN_ATOMICS)
    *p = value;
#else
    atom_xchg(p, value);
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

static ulong oxcl_load_global_ulong(volatile __global ulong *p) {
#ifdef OXCL_PTX
    ulong value;
    asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(value) : "l"(p) : "memory");
    return value;
#elif defined(OXCL_PLAIN_ATOMICS)
    return *p;
#else
    return atom_add(p, 0);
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

#define GROUP 256UL
#define RUN 4UL
#define OWN 0x4000000000000000UL
#define NUMBER 0x3fffffffffffffffUL
#define ONE_PASS_ROWS 16UL
#define FEW 16UL
#define SO_FAR 0x8000000000000000UL

__attribute__((always_inline))
static ulong first_place(ulong rows) {
    return (get_group_id(0) * GROUP + (ulong)oxcl_subgroup_id() * oxcl_subgroup_size()) * rows * RUN
        + oxcl_subgroup_lane() * RUN;
}

__attribute__((always_inline))
static void load_runs_u32_u32_16(__global const uint *x, ulong x_len, ulong first, uint pad, uint (*result)[4]) {
    uint runs[16][4];
    #pragma unroll
    for (int k = 0; k < 16; k++) {
        #pragma unroll
        for (int k_2 = 0; k_2 < 4; k_2++) runs[k][k_2] = pad;
    }
    const ulong width = oxcl_subgroup_size();
    const ulong start = min(first, x_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start <= x_len) {
        value_len = x_len - start;
        part_u32 = x + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(64 * width, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    const ulong value_len_2 = part_u32_len / 4;
    if (value_len_2 > 15 * width) {
        #pragma unroll
        for (ulong row = 0; row < 16; row++) {
            const ulong index = row * width;
            if (index < value_len_2) {
                uint run[4];
                if ((size_t)((__global const uint (*)[4])part_u32)[index] % 16 == 0) {
                    const uint4 vector = ((__global const uint4 *)((__global const uint (*)[4])part_u32)[index])[0];
                    run[0] = vector.s0; run[1] = vector.s1; run[2] = vector.s2; run[3] = vector.s3;
                } else {
                    #pragma unroll
                    for (int k = 0; k < 4; k++) run[k] = ((__global const uint (*)[4])part_u32)[index][k];
                }
                runs[row][0] = run[0];
                runs[row][1] = run[1];
                runs[row][2] = run[2];
                runs[row][3] = run[3];
            }
        }
    } else {
        #pragma unroll
        for (ulong row = 0; row < 16; row++) {
            #pragma unroll
            for (ulong at = 0; at < RUN; at++) {
                const ulong index = row * width * RUN + at;
                if (index < part_u32_len) {
                    const uint element = part_u32[index];
                    runs[row][at] = element;
                }
            }
        }
    }
    #pragma unroll
    for (int k = 0; k < 16; k++) {
        #pragma unroll
        for (int k_2 = 0; k_2 < 4; k_2++) result[k][k_2] = runs[k][k_2];
    }
}

static void publish(__global ulong *states, ulong states_len, ulong state) {
    if (get_group_id(0) < states_len && get_local_id(0) == 0) {
        oxcl_store_global_ulong(&states[get_group_id(0)], state);
    }
}

static void announce(__global ulong *states, ulong states_len, ulong total) {
    publish(states, states_len, OWN | (total & NUMBER));
}

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

__attribute__((always_inline))
static void store_runs_u32_16(uint (*runs)[4], uint before, __global uint *out, ulong out_len) {
    const ulong width = oxcl_subgroup_size();
    #pragma unroll
    for (ulong row = 0; row < 16; row++) {
        #pragma unroll
        for (ulong at = 0; at < RUN; at++) {
            runs[row][at] = before + runs[row][at];
        }
    }
    const ulong start = min(first_place(16), out_len);
    ulong value_len;
    __global uint *part_mut_u32;
    if (start <= out_len) {
        value_len = out_len - start;
        part_mut_u32 = out + start;
    } else {
        part_mut_u32 = 0;
        value_len = 0;
    }
    const ulong len = min(64 * width, value_len);
    ulong part_mut_u32_len;
    if (len <= value_len) {
        part_mut_u32_len = len;
    } else {
        part_mut_u32 = 0;
        part_mut_u32_len = 0;
    }
    const ulong value_len_2 = part_mut_u32_len / 4;
    if (value_len_2 > 15 * width) {
        #pragma unroll
        for (ulong row = 0; row < 16; row++) {
            const ulong index = row * width;
            if (index < value_len_2) {
                if ((size_t)((__global uint (*)[4])part_mut_u32)[index] % 16 == 0) {
                    ((__global uint4 *)((__global uint (*)[4])part_mut_u32)[index])[0] = (uint4)(runs[row][0],
                        runs[row][1], runs[row][2], runs[row][3]);
                } else {
                    #pragma unroll
                    for (int k = 0; k < 4; k++) ((__global uint (*)[4])part_mut_u32)[index][k] = runs[row][k];
                }
            }
        }
    } else {
        #pragma unroll
        for (ulong row = 0; row < 16; row++) {
            #pragma unroll
            for (ulong at = 0; at < RUN; at++) {
                put_u32(part_mut_u32, part_mut_u32_len, row * width * RUN + at, runs[row][at]);
            }
        }
    }
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void scan_words(
    __global const uint *restrict x, ulong x_offset, ulong x_len,
    __global ulong *states, ulong states_offset, ulong states_len,
    uchar inclusive,
    __global uint *out, ulong out_offset, ulong out_len,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, x_offset); OXCL_FIX(1, x_len); OXCL_FIX(2, states_offset); OXCL_FIX(3, states_len);
    OXCL_FIX(4, inclusive); OXCL_FIX(5, out_offset); OXCL_FIX(6, out_len);
#endif
    OXCL_START();
    __local uint totals[256];
    __local ulong scratch[256];
    x += x_offset;
    states += states_offset;
    out += out_offset;

    const ulong first_place_result = first_place(ONE_PASS_ROWS);
    uint runs[16][4];
    load_runs_u32_u32_16(x, x_len, first_place_result, 0, runs);
    uint own = 0;
    #pragma unroll
    for (ulong row = 0; row < ONE_PASS_ROWS; row++) {
        own += runs[row][0] + runs[row][1] + (runs[row][2] + runs[row][3]);
    }
    const uint lane_2 = oxcl_subgroup_lane();
    const ulong result = (ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
        : min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size());
    uint run = own;
    uint step_2 = 1;
    while (step_2 < oxcl_subgroup_size()) {
        const uint subgroup_shuffle = oxcl_shuffle(run, lane_2 + step_2 < (uint)result ? lane_2 + step_2 : lane_2);
        if (lane_2 + step_2 < (uint)result) {
            run += subgroup_shuffle;
        }
        step_2 *= 2;
    }
    const uint subgroup_shuffle = oxcl_shuffle(run, 0);
    const ulong count = min((ulong)oxcl_subgroup_count(), GROUP);
    const ulong id = oxcl_subgroup_id() % GROUP;
    const bool leads = oxcl_subgroup_lane() == 0;
    if (leads) {
        totals[id] = subgroup_shuffle;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint before = 0;
    uint all = 0;
    if (count <= FEW) {
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        for (ulong other = 0; other < count; other++) {
            if (other == id) {
                before = all;
            }
            all += totals[other];
        }
        OXCL_REJOIN();
        OXCL_NO_MERGE();
    } else {
        ulong step = 1;
        OXCL_NO_MERGE();
        OXCL_BARRIER_LOOP
        while (step < count) {
            OXCL_REJOIN();
            const uint sum = id >= step ? totals[(id - step) % GROUP] + totals[id] : totals[id];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            if (leads) {
                totals[id] = sum;
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            step *= 2;
        }
        OXCL_NO_MERGE();
        OXCL_REJOIN();
        before = id > 0 ? totals[(id - 1) % GROUP] : 0;
        all = totals[(count - 1) % GROUP];
        OXCL_REJOIN();
    }
    OXCL_REJOIN();
    const uint before_2 = before;
    const uint total = all;
    announce(states, states_len, (ulong)total);
    const ulong width = oxcl_subgroup_size();
    const ulong lane = oxcl_subgroup_lane();
    uint total_2 = 0;
    #pragma unroll
    for (ulong row = 0; row < 16; row++) {
        uint own_2 = runs[row][0];
        #pragma unroll
        for (ulong at = 1; at < RUN; at++) {
            own_2 += runs[row][at];
        }
        uint x_2 = own_2;
        const ulong lane_3 = oxcl_subgroup_lane();
        ulong step = 1;
        while (step < oxcl_subgroup_size()) {
            const ulong from = (lane_3 - step) % oxcl_subgroup_size();
            const uint before_3 = oxcl_shuffle(x_2,
                (uint)(from < (uint)((ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
                : min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size())) ? from
                : oxcl_subgroup_lane()));
            if (lane_3 >= step) {
                x_2 = before_3 + x_2;
            }
            step *= 2;
        }
        const uint so_far = x_2;
        const ulong from = (lane - 1) % width;
        const uint previous = oxcl_shuffle(so_far,
            (uint)(from < (uint)((ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
            : min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size())) ? from
            : oxcl_subgroup_lane()));
        uint before_3 = lane == 0 ? total_2 : total_2 + previous;
        #pragma unroll
        for (ulong at = 0; at < RUN; at++) {
            const uint next = before_3 + runs[row][at];
            runs[row][at] = inclusive ? next : before_3;
            before_3 = next;
        }
        const ulong from_2 = width - 1;
        total_2 += oxcl_shuffle(so_far,
            (uint)(from_2 < (uint)((ulong)oxcl_subgroup_count() * oxcl_subgroup_size() == 256 ? oxcl_subgroup_size()
            : min((ulong)oxcl_subgroup_size(), 256 - (ulong)oxcl_subgroup_id() * oxcl_subgroup_size())) ? from_2
            : oxcl_subgroup_lane()));
    }
    const ulong group = get_group_id(0);
    const ulong lane_3 = oxcl_subgroup_lane();
    ulong behind = lane_3 + 1;
    ulong sum = 0;
    uint jump = 0;
    OXCL_REJOIN();
    OXCL_NO_MERGE();
    ulong before_3 = 0;
    OXCL_BARRIER_LOOP
    for (;;) {
        ulong state = SO_FAR;
        const ulong value = group - behind;
        OXCL_REJOIN();
        if (value < states_len && oxcl_subgroup_id() == 0) {
            state = oxcl_load_global_ulong(&states[value]);
            while (state == 0) {
                state = oxcl_load_global_ulong(&states[value]);
            }
        }
        const ulong subgroup_ballot = oxcl_ballot(state >= SO_FAR);
        const uint nearest_sum = (uint)popcount(~subgroup_ballot & (subgroup_ballot - 1));
        ulong run_2 = (uint)lane_3 <= nearest_sum ? state & NUMBER : 0;
        uint step_3 = 1;
        while (step_3 < oxcl_subgroup_size()) {
            const uint from = lane_2 + step_3 < (uint)result ? lane_2 + step_3 : lane_2;
            const uint subgroup_shuffle_2 = oxcl_shuffle((uint)run_2, from);
            const uint subgroup_shuffle_3 = oxcl_shuffle((uint)(run_2 >> 32), from);
            if (lane_2 + step_3 < (uint)result) {
                run_2 += ((ulong)subgroup_shuffle_3 << 32) | (ulong)subgroup_shuffle_2;
            }
            step_3 *= 2;
        }
        const uint subgroup_shuffle_2 = oxcl_shuffle((uint)run_2, 0);
        sum += ((ulong)oxcl_shuffle((uint)(run_2 >> 32), 0) << 32) | (ulong)subgroup_shuffle_2;
        scratch[get_local_id(0)] = nearest_sum < 64 ? SO_FAR | (sum & NUMBER) : 0;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const ulong value_2 = scratch[0];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const ulong state_2 = value_2;
        if (state_2 != 0) {
            before_3 = state_2 & NUMBER;
            jump = 1;
            goto done;
        }
        behind += oxcl_subgroup_size();
    done:;
        OXCL_REJOIN();
        if (jump != 0) break;
    }
    OXCL_NO_MERGE();
    OXCL_REJOIN();
    publish(states, states_len, SO_FAR | ((before_3 + (ulong)total) & NUMBER));
    uint runs_2[16][4];
    #pragma unroll
    for (int k = 0; k < 16; k++) {
        #pragma unroll
        for (int k_2 = 0; k_2 < 4; k_2++) runs_2[k][k_2] = runs[k][k_2];
    }
    store_runs_u32_16(runs_2, (uint)before_3 + before_2, out, out_len);
}
