#define GROUP 256

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
__kernel void reduction(int n, __global const uint *restrict x, __global uint *restrict sums) {
    __local uint partial[GROUP];
    int me = get_local_id(0), items = get_global_size(0);
    uint sum = 0;
    for (int i = get_global_id(0); i < n; i += items) sum += x[i];
    partial[me] = sum;
    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < stride) partial[me] += partial[me + stride];
    }
    if (me == 0) sums[get_group_id(0)] = partial[0];
}
