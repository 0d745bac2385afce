#[kernel(fast_math)]
fn numbers(a: u8, b: i32, c: u64, f: f32, flag: bool, #[each] out: &mut [f64; 4]) {
    let wide = (c as u128 * 3) >> 2;
    let small = !a + (a << 1) / 3 - a.rotate_left(2);
    let signed = (-b % 7).abs().pow(2) ^ i32::MIN.wrapping_sub(1 << 4);
    let mut real = (f * 0.5 + 1e3).sqrt().clamp(0.0, 9.0) - std::f32::consts::PI;
    real /= 2.0;
    let letter = if flag && a > 9 || b != 0 { 'x' } else { a as char };
    println!("{small:>4} {:.2} {letter} {:#x}", real, c);
    out[0] = wide as f64 + (300 as i16) as f64;
    out[1] = f64::from(small) * signed as f64;
    out[2] = (real as u32 | letter as u32 | flag as u32).count_ones() as f64;
    out[3] = c.checked_div(a as u64).map_or(-1.0, |q| q as f64);
}
