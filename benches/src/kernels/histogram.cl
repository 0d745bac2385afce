#define BINS 1000
#define GROUP 256

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
__kernel void histogram(int n, __global const uint *restrict bins, __global uint *counts) {
    __local uint ours[BINS];
    int me = get_local_id(0), items = get_global_size(0);
    for (int bin = me; bin < BINS; bin += GROUP) ours[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += items) atomic_inc(&ours[bins[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = me; bin < BINS; bin += GROUP) atomic_add(&counts[bin], ours[bin]);
}
