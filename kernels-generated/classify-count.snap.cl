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

#define Class_Freezing 0
#define Class_Cold 1
#define Class_Mild 2
#define Class_Hot 3

static int class_of(float degrees) {
    if (degrees < 0.0f) return Class_Freezing;
    if (degrees < 10.0f) return Class_Cold;
    if (degrees < 25.0f) return Class_Mild;
    return Class_Hot;
}

__kernel void count(
    __global const float *restrict values, ulong values_offset, ulong values_len,
    __global uint *sizes, ulong sizes_offset, ulong sizes_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, values_offset); OXCL_FIX(1, values_len); OXCL_FIX(2, sizes_offset); OXCL_FIX(3, sizes_len);
#endif
#ifdef OXCL_NO_OFFSETS
    values_offset = 0; sizes_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    values += values_offset;
    sizes += sizes_offset;

    if (get_global_id(0) >= values_len) { oxcl_fail(fault, 1, values_len, get_global_id(0)); return; }
    const int class_of_result = class_of(values[get_global_id(0)]);
    if ((ulong)class_of_result >= sizes_len) { oxcl_fail(fault, 2, sizes_len, (ulong)class_of_result); return; }
    atomic_add(&sizes[(ulong)class_of_result], 1u);
}
