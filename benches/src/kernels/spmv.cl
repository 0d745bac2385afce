__kernel void spmv(
    int n, __global const int *restrict starts, __global const int *restrict columns,
    __global const float *restrict values, __global const float *restrict x, __global float *restrict y
) {
    int row = get_global_id(0);
    if (row >= n) return;
    float sum = 0;
    for (int k = starts[row], end = starts[row + 1]; k < end; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
}
