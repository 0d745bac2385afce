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
    return ((int)get_global_id(0) < (int)work.end[0]);
}

__kernel void saxpy(
    float a,
    __global const float *restrict x, ulong x_offset, ulong x_len,
    __global float *restrict y, ulong y_offset, ulong y_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, x_offset); OXCL_FIX(1, y_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    x_offset = 0; y_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    x += x_offset;
    y += y_offset;

    const int i = (int)get_global_id(0);
    y[i] += a * x[i];
}
