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

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0]);
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void sort_tiles_with_library(
    __global uint *keys, ulong keys_offset, ulong keys_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset);
#endif
    OXCL_START();
    __local uint scratch[256];
    keys += keys_offset;

    const int i = (int)get_global_id(0);
    const uint result = oxcl_in_range(work) ? *(volatile __global uint *)&keys[i] : UINT_MAX;
    scratch[(int)get_local_id(0)] = result;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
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
        keys[i] = key;
    }
}
