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

__kernel void squares(
    __global uint *restrict out, ulong out_offset, ulong out_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, out_offset);
#endif
#ifdef OXCL_NO_OFFSETS
    out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    out += out_offset;

    const int i = (int)get_global_id(0);
    out[i] = (uint)(i * i);
}
