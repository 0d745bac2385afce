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

__kernel void link(
    __global const float *restrict values, ulong values_offset, ulong values_len,
    __global uint *heads, ulong heads_offset, ulong heads_len,
    __global uint *restrict next, ulong next_offset, ulong next_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, values_offset); OXCL_FIX(1, values_len); OXCL_FIX(2, heads_offset); OXCL_FIX(3, heads_len);
    OXCL_FIX(4, next_offset); OXCL_FIX(5, next_len);
#endif
#ifdef OXCL_NO_OFFSETS
    values_offset = 0; heads_offset = 0; next_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    values += values_offset;
    heads += heads_offset;
    next += next_offset;

    const int values_len32 = (int)values_len;
    const int heads_len32 = (int)heads_len;
    const int next_len32 = (int)next_len;
    const int i = (int)get_global_id(0);
    if (!OXCL_PROVED(0) && i >= values_len32) { oxcl_fail(fault, 1, values_len, (ulong)i); return; }
    const float degrees = values[i];
    const int class_of = degrees < 0.0f ? Class_Freezing : degrees < 10.0f ? Class_Cold : degrees < 25.0f ? Class_Mild
        : Class_Hot;
    if (!OXCL_PROVED(1) && class_of >= heads_len32) { oxcl_fail(fault, 2, heads_len, (ulong)class_of); return; }
    const uint atomic_swap_ = atomic_xchg(&heads[class_of], (uint)i);
    if (!OXCL_PROVED(2) && i >= next_len32) { oxcl_fail(fault, 3, next_len, (ulong)i); return; }
    next[i] = atomic_swap_;
}
