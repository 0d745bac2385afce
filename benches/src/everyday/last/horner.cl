__kernel void horner(int n, int count, __global const float *restrict coefficients, __global const float *restrict x, __global float *restrict y) {
    CONSTANTS
    int i = get_global_id(0);
    if (i >= n) return;
    float at = x[i], sum = 0;
    for (int k = count - 1; k >= 0; k--) sum = sum * at + coefficients[k];
    y[i] = sum;
}
