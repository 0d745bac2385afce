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

__kernel void transpose(
    __global const uint *restrict from, ulong from_offset, ulong from_len,
    __global uint *restrict to, ulong to_offset, ulong to_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
    if (!oxcl_in_range(work)) return;
    from += from_offset;
    to += to_offset;

    const uint x = (uint)get_global_id(0);
    const uint y = (uint)get_global_id(1);
    const uint width = (uint)work.size[0];
    const uint height = (uint)work.size[1];
    to[x * height + y] = from[y * width + x];
}
