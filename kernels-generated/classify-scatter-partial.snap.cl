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

#define OXCL_PROVED(claim) (!((ulong)OXCL_UNPROVED >> (claim) & 1))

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

#define Class_Freezing 0
#define Class_Cold 1
#define Class_Mild 2
#define Class_Hot 3

__kernel void scatter(
    __global const float *restrict values, ulong values_offset, ulong values_len,
    __global uint *cursors, ulong cursors_offset, ulong cursors_len,
    __global float *restrict grouped, ulong grouped_offset, ulong grouped_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, values_offset); OXCL_FIX(1, values_len); OXCL_FIX(2, cursors_offset); OXCL_FIX(3, cursors_len);
    OXCL_FIX(4, grouped_offset); OXCL_FIX(5, grouped_len);
#endif
#ifdef OXCL_NO_OFFSETS
    values_offset = 0; cursors_offset = 0; grouped_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    values += values_offset;
    cursors += cursors_offset;
    grouped += grouped_offset;

    const int values_len32 = (int)values_len;
    const int cursors_len32 = (int)cursors_len;
    const int grouped_len32 = (int)grouped_len;
    if (!OXCL_PROVED(0) && (int)get_global_id(0) >= values_len32) {
        oxcl_fail(fault, 1, values_len, get_global_id(0));
        return;
    }
    const float value = values[(int)get_global_id(0)];
    const int class_of = value < 0.0f ? Class_Freezing : value < 10.0f ? Class_Cold : value < 25.0f ? Class_Mild
        : Class_Hot;
    if (!OXCL_PROVED(1) && class_of >= cursors_len32) { oxcl_fail(fault, 2, cursors_len, (ulong)class_of); return; }
    const uint place = atomic_add(&cursors[class_of], 1u);
    if (place >= (uint)grouped_len32) { oxcl_fail(fault, 3, grouped_len, place); return; }
    grouped[place] = value;
}
