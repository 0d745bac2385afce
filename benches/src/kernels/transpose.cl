#define TILE 32
#define ROWS 8

__attribute__((reqd_work_group_size(TILE, ROWS, 1)))
__kernel void transpose(int n, __global const float *restrict from, __global float *restrict to) {
    __local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int j = 0; j < TILE; j += ROWS) tile[y + j][x] = from[(top + y + j) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < TILE; j += ROWS) to[(left + y + j) * n + top + x] = tile[x][y + j];
}
