__kernel void naive(int n, __global const float *restrict a, __global const float *restrict b, __global float *restrict c) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= n || row >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

#define TILE 16

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
__kernel void tiled(int n, __global const float *restrict a, __global const float *restrict b, __global float *restrict c) {
    __local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int column = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
