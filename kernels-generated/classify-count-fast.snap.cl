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

#define Class_Freezing 0
#define Class_Cold 1
#define Class_Mild 2
#define Class_Hot 3

__kernel void count(
    __global const float *restrict values, ulong values_offset, ulong values_len,
    __global uint *sizes, ulong sizes_offset, ulong sizes_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, values_offset); OXCL_FIX(1, sizes_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    values_offset = 0; sizes_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    values += values_offset;
    sizes += sizes_offset;

    const float degrees = values[(int)get_global_id(0)];
    atomic_add(&sizes[degrees < 0.0f ? Class_Freezing : degrees < 10.0f ? Class_Cold : degrees < 25.0f ? Class_Mild
        : Class_Hot], 1u);
}
