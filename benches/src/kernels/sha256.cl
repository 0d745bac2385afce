// The host defines START and ROUND_CONSTANTS.
#define BLOCKS 4
#define RIGHT(x, n) rotate(x, 32u - n)

__constant uint K[64] = {ROUND_CONSTANTS};

__kernel void sha256(int n, __global const uint16 *restrict blocks, __global uint8 *restrict digests) {
    int i = get_global_id(0);
    if (i >= n) return;
    uint8 state = (uint8)(START);
    for (int k = 0; k < BLOCKS; k++) {
        uint w[64];
        vstore16(blocks[i * BLOCKS + k], 0, w);
        #pragma unroll
        for (int t = 16; t < 64; t++) {
            uint far = w[t - 15], near = w[t - 2];
            uint s0 = RIGHT(far, 7) ^ RIGHT(far, 18) ^ far >> 3, s1 = RIGHT(near, 17) ^ RIGHT(near, 19) ^ near >> 10;
            w[t] = w[t - 16] + s0 + w[t - 7] + s1;
        }
        uint a = state.s0, b = state.s1, c = state.s2, d = state.s3, e = state.s4, f = state.s5, g = state.s6, h = state.s7;
        #pragma unroll
        for (int t = 0; t < 64; t++) {
            uint first = h + (RIGHT(e, 6) ^ RIGHT(e, 11) ^ RIGHT(e, 25)) + ((e & f) ^ (~e & g)) + K[t] + w[t];
            uint second = (RIGHT(a, 2) ^ RIGHT(a, 13) ^ RIGHT(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
            h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
        }
        state += (uint8)(a, b, c, d, e, f, g, h);
    }
    digests[i] = state;
}
