__kernel void unpack(uint n, uint bits, __global const uchar *restrict packed, __global uint *restrict out) {
    CONSTANTS
    uint i = get_global_id(0);
    if (i >= n) return;
    uint word = as_uint(vload4(0, packed + i * bits / 8));
    out[i] = word >> i * bits % 8 & ((1u << bits) - 1);
}
