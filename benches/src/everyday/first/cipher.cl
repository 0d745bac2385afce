__kernel void cipher(uint n, uint len, __global const uchar *restrict key, __global const uchar *restrict text, __global uchar *restrict out) {
    CONSTANTS
    uint i = get_global_id(0);
    if (i >= n) return;
    uint letter = text[i] - 'a';
    out[i] = letter < 26 ? 'a' + (letter + key[i % len]) % 26 : text[i];
}
