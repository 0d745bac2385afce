#pragma OPENCL FP_CONTRACT OFF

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

__kernel void saxpy(
    float a,
    __global const float *restrict x, ulong x_offset, ulong x_len,
    __global float *restrict y, ulong y_offset, ulong y_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, x_offset); OXCL_FIX(1, x_len); OXCL_FIX(2, y_offset); OXCL_FIX(3, y_len);
#endif
#ifdef OXCL_NO_OFFSETS
    x_offset = 0; y_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    x += x_offset;
    y += y_offset;

    const ulong i = get_global_id(0);
    if (i >= x_len) { oxcl_fail(fault, 1, x_len, i); return; }
    if (i >= y_len) { oxcl_fail(fault, 2, y_len, i); return; }
    y[i] += a * x[i];
}
