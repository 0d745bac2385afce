typedef struct {
    ulong size[3], end[3];
} oxcl_work;

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

static bool oxcl_in_range(oxcl_work work) {
    return get_global_id(0) < work.end[0] && get_global_id(1) < work.end[1] && get_global_id(2) < work.end[2];
}

__kernel void squares(
    __global uint *restrict out, ulong out_offset, ulong out_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
    if (!oxcl_in_range(work)) return;
    out += out_offset;

    const uint i = (uint)get_global_id(0);
    out[i] = i * i;
}
