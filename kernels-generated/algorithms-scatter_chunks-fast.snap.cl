typedef struct {
    ulong size[3], end[3];
} oxcl_work;

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0]);
}

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    Order_u32 order;
    uint shift;
} Digit_u32;

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void scatter_chunks_u32_1(
    __global const uint *restrict keys, ulong keys_offset, ulong keys_len,
    ulong chunk,
    Digit_u32 digit,
    __global const ulong *restrict starts, ulong starts_offset, ulong starts_len,
    __global uint *restrict out, ulong out_offset, ulong out_len,
    __global const uint *restrict values_words, ulong values_words_offset, ulong values_words_len,
    __global const uchar *restrict values_bytes, ulong values_bytes_offset, ulong values_bytes_len,
    __global uint *restrict values_words_out, ulong values_words_out_offset, ulong values_words_out_len,
    __global uchar *restrict values_bytes_out, ulong values_bytes_out_offset, ulong values_bytes_out_len,
    ulong values_width,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len); OXCL_FIX(2, chunk); OXCL_FIX(3, digit.order.negative);
    OXCL_FIX(4, digit.order.positive); OXCL_FIX(5, digit.shift); OXCL_FIX(6, starts_offset); OXCL_FIX(7, starts_len);
    OXCL_FIX(8, out_offset); OXCL_FIX(9, out_len); OXCL_FIX(10, values_words_offset); OXCL_FIX(11, values_words_len);
    OXCL_FIX(12, values_bytes_offset); OXCL_FIX(13, values_bytes_len); OXCL_FIX(14, values_words_out_offset);
    OXCL_FIX(15, values_words_out_len); OXCL_FIX(16, values_bytes_out_offset); OXCL_FIX(17, values_bytes_out_len);
    OXCL_FIX(18, values_width);
#endif
#ifdef OXCL_NO_OFFSETS
    keys_offset = 0; starts_offset = 0; out_offset = 0; values_words_offset = 0; values_bytes_offset = 0;
    values_words_out_offset = 0; values_bytes_out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    keys += keys_offset;
    starts += starts_offset;
    out += out_offset;
    values_words += values_words_offset;
    values_bytes += values_bytes_offset;
    values_words_out += values_words_out_offset;
    values_bytes_out += values_bytes_out_offset;

    const int keys_len32 = (int)keys_len;
    const int starts_len32 = (int)starts_len;
    const int values_words_len32 = (int)values_words_len;
    const int values_bytes_len32 = (int)values_bytes_len;
    const int values_words_out_len32 = (int)values_words_out_len;
    const int values_bytes_out_len32 = (int)values_bytes_out_len;
    const ulong first = get_group_id(0) * chunk;
    ulong next[256];
    for (int value = 0; value < 256; value++) {
        const int index = value * (int)get_num_groups(0) + (int)get_group_id(0);
        ulong value_2;
        if (index < starts_len32) {
            const ulong start = starts[index];
            value_2 = start;
        } else {
            value_2 = 0;
        }
        next[value] = value_2;
    }
    const int start_2 = (int)min(first, keys_len);
    int value_len;
    __global const uint *part_u32;
    if (start_2 <= keys_len32) {
        value_len = keys_len32 - start_2;
        part_u32 = keys + start_2;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    int part_u32_len = (int)min(chunk, (ulong)value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    for (int at = 0; at < part_u32_len; at++) {
        const uint key = part_u32[at];
        const int Digit_of_u32 = (int)(uchar)((key ^ (key > 0x7fffffff ? digit.order.negative : digit.order.positive))
            >> digit.shift);
        const ulong to = next[Digit_of_u32];
        next[Digit_of_u32]++;
        put_u32(out, out_len, to, key);
        if (values_width > 0) {
            const int start = (int)min(to * values_width, values_words_out_len);
            int value_len_2;
            __global uint *part_mut_u32;
            if (start <= values_words_out_len32) {
                value_len_2 = values_words_out_len32 - start;
                part_mut_u32 = values_words_out + start;
            } else {
                part_mut_u32 = 0;
                value_len_2 = 0;
            }
            const int len = (int)min(values_width, (ulong)value_len_2);
            int part_mut_u32_len;
            if (len <= value_len_2) {
                part_mut_u32_len = len;
            } else {
                part_mut_u32 = 0;
                part_mut_u32_len = 0;
            }
            const int start_3 = (int)min((first + (ulong)at) * values_width, values_words_len);
            int value_len_3;
            __global const uint *part_u32_2;
            if (start_3 <= values_words_len32) {
                value_len_3 = values_words_len32 - start_3;
                part_u32_2 = values_words + start_3;
            } else {
                part_u32_2 = 0;
                value_len_3 = 0;
            }
            int part_u32_len_2 = (int)min(values_width, (ulong)value_len_3);
            if (part_u32_len_2 > value_len_3) {
                part_u32_2 = 0;
                part_u32_len_2 = 0;
            }
            for (int i = 0; i < min(part_mut_u32_len, part_u32_len_2); i++) {
                const uint part = part_u32_2[i];
                part_mut_u32[i] = part;
            }
            const int start_4 = (int)min(to * values_width, values_bytes_out_len);
            int value_len_4;
            __global uchar *part_mut_u8;
            if (start_4 <= values_bytes_out_len32) {
                value_len_4 = values_bytes_out_len32 - start_4;
                part_mut_u8 = values_bytes_out + start_4;
            } else {
                part_mut_u8 = 0;
                value_len_4 = 0;
            }
            const int len_2 = (int)min(values_width, (ulong)value_len_4);
            int part_mut_u8_len;
            if (len_2 <= value_len_4) {
                part_mut_u8_len = len_2;
            } else {
                part_mut_u8 = 0;
                part_mut_u8_len = 0;
            }
            const int start_5 = (int)min((first + (ulong)at) * values_width, values_bytes_len);
            int value_len_5;
            __global const uchar *part_u8;
            if (start_5 <= values_bytes_len32) {
                value_len_5 = values_bytes_len32 - start_5;
                part_u8 = values_bytes + start_5;
            } else {
                part_u8 = 0;
                value_len_5 = 0;
            }
            int part_u8_len = (int)min(values_width, (ulong)value_len_5);
            if (part_u8_len > value_len_5) {
                part_u8 = 0;
                part_u8_len = 0;
            }
            for (int i = 0; i < min(part_mut_u8_len, part_u8_len); i++) {
                const uchar part = part_u8[i];
                part_mut_u8[i] = part;
            }
        }
    }
}
