__kernel void digits(int n, int len, uint modulus, __global const uchar *restrict numbers, __global uchar *restrict out) {
    CONSTANTS
    int i = get_global_id(0);
    if (i >= n) return;
    uint sum = 0;
    for (int at = 0; at < len; at++) sum += (numbers[i * len + at] - '0') * (len + 1 - at);
    out[i] = (modulus - sum % modulus) % modulus;
}
