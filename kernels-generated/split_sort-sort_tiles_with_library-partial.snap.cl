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

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void sort_tiles_with_library(
    __global uint *keys, ulong keys_offset, ulong keys_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len);
#endif
    OXCL_START();
    __local uint scratch[256];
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
    uint result = 0;
    if (oxcl_in_range(work)) {
        if (!OXCL_PROVED(0) && i >= keys_len32) {
            oxcl_fail(fault, 1, keys_len, (ulong)i);
            atomic_xchg(&group_failed[turn], 1u);
            goto done;
        }
        result = *(volatile __global uint *)&keys[i];
    } else {
        result = UINT_MAX;
    }
    scratch[(int)get_local_id(0)] = result;
done:;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (group_failed[turn] != 0) return;
    turn ^= 1;
    uint before = 0;
    for (int other = 0; other < 256; other++) {
        const uint theirs = *(volatile __local uint *)&scratch[other];
        before += (uint)(other < (int)get_local_id(0) ? result >= theirs : theirs < result);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    scratch[min(before, 255u)] = result;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint key = scratch[(int)get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (oxcl_in_range(work)) {
        if (!OXCL_PROVED(1) && i >= keys_len32) { oxcl_fail(fault, 2, keys_len, (ulong)i); goto done_2; }
        keys[i] = key;
    }
done_2:;
    OXCL_REJOIN();
}
