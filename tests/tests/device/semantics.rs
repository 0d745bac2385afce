//! Expressions whose obvious translation to C gives another value than a release build of Rust.

#![allow(clippy::all, double_negations, non_snake_case, unused, reason = "these are odd on purpose")]

use bits::Bits;
use oxcl::prelude::*;
use oxcl_tests::device;

#[rustfmt::skip]
#[device]
mod bits {
    /// Carries any scalar to the kernel and back.
    pub trait Bits {
        fn pack(self) -> u64;
        fn unpack(bits: u64) -> Self;
    }

    impl Bits for u8 { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as u8 } }
    impl Bits for u16 { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as u16 } }
    impl Bits for u32 { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as u32 } }
    impl Bits for u64 { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as u64 } }
    impl Bits for usize { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as usize } }
    impl Bits for i8 { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as i8 } }
    impl Bits for i32 { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as i32 } }
    impl Bits for i64 { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits as i64 } }
    impl Bits for bool { fn pack(self) -> u64 { self as u64 } fn unpack(bits: u64) -> Self { bits != 0 } }
    impl Bits for f64 { fn pack(self) -> u64 { self.to_bits() } fn unpack(bits: u64) -> Self { f64::from_bits(bits) } }
    impl Bits for f32 {
        /// All NaNs count as one.
        fn pack(self) -> u64 { if self.is_nan() { 0x7fc0_0000 } else { self.to_bits() as u64 } }
        fn unpack(bits: u64) -> Self { f32::from_bits(bits as u32) }
    }
}

const FAULT: Option<u64> = None;

fn int(value: i128) -> Option<u64> {
    Some(value as u64)
}

fn float(value: f32) -> Option<u64> {
    Some(value.pack())
}

/// One kernel for all the rows, and a test that launches it for each. Inputs arrive at run time, so nothing is folded.
macro_rules! rows {
    ($test:ident: $(($($name:ident: $type:ty = $input:expr),*) $code:block == $expected:expr;)*) => {
        #[test]
        fn $test() -> oxcl::Result<()> {
            #[kernel]
            fn evaluate(wanted_row: u32, inputs: &[u64], result: &mut u64) {
                let (mut this_row, mut next_input) = (0, 0);
                $(
                    if this_row == wanted_row {
                        $(
                            let $name = <$type as Bits>::unpack(inputs[next_input]);
                            next_input += 1;
                        )*
                        *result = Bits::pack($code);
                    }
                    this_row += 1;
                )*
            }

            let rows = [$((stringify!($($name = $input,)* $code), vec![$(<$type as Bits>::pack($input)),*], $expected)),*];
            let mut wrong = Vec::new();
            for (row, (text, inputs, expected)) in (0..).zip(rows) {
                let mut result = device().zeros::<u64>(1)?;
                let found = match evaluate::launch(device(), 1, row, &device().upload(&inputs)?, &mut result) {
                    Ok(()) => Some(result.get(0)?),
                    Err(oxcl::Error::Fault(_)) => FAULT,
                    Err(error) => return Err(error),
                };
                if found != expected {
                    wrong.push(format!("{text} gives {found:x?}, not {expected:x?}"));
                }
            }
            assert!(wrong.is_empty(), "{}", wrong.join("\n"));
            Ok(())
        }
    };
}

rows! { integers:
    // promotion
    (a: u8 = 200, b: u8 = 100) { (a + b) / 2 } == int(22);
    (a: u8 = 15) { !a == 240 } == int(1);
    (a: u8 = 255) { (a << 4) >> 4 } == int(15);
    (a: u8 = 1, b: u8 = 2) { a.wrapping_sub(b) as u32 } == int(255);
    (a: u16 = 65535) { a.wrapping_mul(a) as u64 } == int(1);

    // overflow
    (a: i32 = 2147483647) { a.wrapping_add(1) > a } == int(0);
    (a: i32 = 1073741824) { a.wrapping_mul(2) / 2 } == int(-1073741824);
    (a: i32 = 2147483647) { a + 1 } == int(-2147483648);
    (a: i32 = -2147483648) { a.wrapping_abs() < 0 } == int(1);
    (a: i32 = -3) { a.abs() - 5 < 0 } == int(1);
    (a: i32 = -3, b: i32 = -2) { a.abs() / b } == int(-1);

    // division
    (a: i32 = 7, b: i32 = 0) { a / b } == FAULT;
    (a: i32 = -2147483648, b: i32 = -1) { a / b } == FAULT;
    (a: i32 = -2147483648, b: i32 = -1) { a % b } == FAULT;
    (a: i8 = -128, b: i8 = -1) { a / b } == FAULT;
    (a: i32 = -7, b: i32 = 3) { a.rem_euclid(b) } == int(2);
    (a: u32 = 4294967295, b: u32 = 2) { a.div_ceil(b) } == int(2147483648);
    (a: i32 = -3, b: i32 = 0) { a.midpoint(b) } == int(-1);

    // shift
    (a: u8 = 1, n: u32 = 9) { a.wrapping_shl(n) } == int(2);
    (a: u32 = 1, n: u32 = 32) { a.unbounded_shl(n) } == int(0);
    (n: u32 = 40) { let x: u64 = 1 << n; x } == int(1099511627776);
    (a: u32 = 1, n: u32 = 1) { a.rotate_right(n) } == int(2147483648);
    (a: u8 = 1, b: u8 = 0) { (a | b).leading_zeros() } == int(7);
    (a: i8 = -1, b: i8 = 0) { (a | b).count_ones() } == int(8);
    (a: u8 = 200, b: u8 = 100) { (a | 0).saturating_add(b | 0) } == int(255);
}

rows! { spelling:
    // precedence
    (a: u32 = 2) { a & 1 == 0 } == int(1);
    (a: u32 = 2, b: u32 = 1) { a | b == 3 } == int(1);
    (a: bool = true) { !a } == int(0);
    (a: i32 = 5) { - -a } == int(5);
    (a: i32 = 6, b: i32 = 2) { let p = &b; a / *p } == int(3);

    // literal
    (x: f32 = 0.1) { x == 0.1 } == int(1);
    (x: f32 = 9.0) { x * 0.1 } == float(0.90000004);
    () { 010 } == int(10);
    () { 1f32 / 2f32 } == float(0.5);
    (a: u32 = 4000000000) { a.wrapping_add(3000000000) / 2 } == int(1352516352);
    (a: i32 = -1) { a.wrapping_add(-2147483648) > 0 } == int(1);
    (a: i64 = 1) { a > -9223372036854775808 } == int(1);
    (b: u64 = 1) { let mut s = 0; s += 1 << 40; s += b; s } == int(1099511627777);
    () { let x = 0.1; let y = 0.2; x + y == 0.3 } == int(0);
    () { (1 << 31) as u64 } == int(18446744071562067968);
    () { f32::MIN } == float(-3.4028235e+38);
    () { b'\xff' as i32 } == int(255);

    // layout
    () { size_of::<[f32; 3]>() } == int(12);
    () { #[repr(C)] struct S { a: f32, v: [f32; 4] } size_of::<S>() } == int(20);
    () { size_of::<bool>() } == int(1);
    () { size_of::<char>() } == int(4);
    (a: usize = 65536) { a * a } == int(4294967296);
    (a: usize = 0) { a.wrapping_sub(1) as u64 } == int(18446744073709551615);
    (a: i32 = 0) { (a - 1) < 0 } == int(1);

    // names
    (a: i32 = 5) { let M_PI = a; M_PI } == int(5);
    (a: i32 = 5) { let half = a; half } == int(5);
    (a: i32 = 5) { let min = a; min.min(2) } == int(2);
    (a: i32 = 5) { // path C:\
        let x = a + 1; x } == int(6);
}

rows! { floats:
    // cast
    (x: f32 = -1.0) { x as u32 } == int(0);
    (x: f32 = 2147483648.0) { x as i32 } == int(2147483647);
    (x: f32 = f32::NAN) { x as i32 } == int(0);
    (x: f32 = f32::NAN) { x as u32 } == int(0);
    (x: f32 = f32::NAN) { x as i8 } == int(0);
    (x: f32 = f32::INFINITY) { x as i64 } == int(9223372036854775807);
    (x: f64 = 1e30) { x as u64 } == int(18446744073709551615);
    (a: i32 = 300) { a as u8 } == int(44);
    (a: u64 = 9007199791611905) { a as f32 } == float(9007200000000000.0);
    (a: u32 = 16777219) { a as f32 } == float(16777220.0);

    // float
    (x: f32 = 5.5, y: f32 = 2.0) { x % y } == float(1.5);
    (x: f32 = 1e10, y: f32 = 3.0) { x % y } == float(1.0);
    (x: f32 = -1e-10, y: f32 = 1.0) { x.rem_euclid(y) } == float(1.0);
    (x: f32 = 1.0, y: f32 = f32::NAN) { x.min(y) } == float(1.0);
    (x: f32 = f32::NAN) { x.clamp(0.0, 1.0) } == float(f32::NAN);
    (a: i32 = 5, l: i32 = 9, h: i32 = 1) { a.clamp(l, h) } == FAULT;
    (x: f32 = 2.5) { x.round() } == float(3.0);
    (x: f32 = 2.5) { x.round_ties_even() } == float(2.0);
    (x: f32 = 0.0) { x.signum() } == float(1.0);
    (x: f32 = -0.0) { x.signum() } == float(-1.0);
    (x: f32 = -1.25) { x.fract() } == float(-0.25);
    (x: f32 = f32::INFINITY) { x.fract() } == float(f32::NAN);
    (x: f32 = -0.0) { x.abs() } == float(0.0);
    (x: f32 = -0.0) { x.is_sign_negative() } == int(1);
    (x: f32 = f32::NAN) { !(x < 1.0) } == int(1);
    (x: f32 = f32::NAN) { x.is_nan() as i32 } == int(1);
    (x: f32 = 8.0) { x.log(2.0) } == float(3.0);

    // contraction
    (x: f32 = 1.000244140625, z: f32 = -1.00048828125) { x * x + z } == float(0.0);
    (x: f32 = 0.1, y: f32 = 0.1) { x * x - y * y } == float(0.0);
    (x: f32 = 5.0, y: f32 = 3.0) { x / y } == float(1.6666666);
    (x: f32 = 2.0) { x.sqrt() } == float(1.4142135);
    (x: f32 = 1.17549435e-38) { x / 2.0 } == float(5.877472e-39);
}

rows! { control:
    // order
    (a: i32 = 1) { let mut x = a; x += { x = 10; 1 }; x } == int(11);
    () { let mut v = [0; 2]; let mut i = 0; v[i] = { i = 1; 7 }; v[1] } == int(7);
    () { fn n(s: &mut i32) -> i32 { *s += 1; *s } let mut s = 0; n(&mut s) - n(&mut s) } == int(-1);
    () { fn n(s: &mut i32) -> i32 { *s += 1; *s } struct P { x: i32, y: i32 } let mut s = 0; let p = P { y: n(&mut s), x: n(&mut s) }; p.x * 10 + p.y } == int(21);
    () { fn n(s: &mut i32) -> i32 { *s += 1; *s } let mut s = 0; let v = [n(&mut s); 3]; v[2] } == int(1);
    (a: bool = false) { let mut x = 0; let _ = a && { x = 1; true }; x } == int(0);
    () { fn f(mut v: [i32; 2]) -> i32 { v[0] = 9; v[0] } let v = [1, 2]; f(v); v[0] } == int(1);
    (a: i32 = 1) { let v = [a, 2]; v == [1, 2] } == int(1);

    // control
    (n: u8 = 255) { let mut c = 0; for _ in 250..=n { c += 1 } c } == int(6);
    (n: u8 = 255) { let mut c = 0; for _ in (0..n).step_by(100) { c += 1 } c } == int(3);
    (a: i32 = 3) { let mut n = a; let mut c = 0; for _ in 0..n { n -= 1; c += 1 } c } == int(3);
    (n: i32 = 5) { let mut c = 0; for i in 0..n { match i { 2 => break, _ => c += 1 } } c } == int(2);
    (n: i32 = 3) { let mut c = 0; 'o: for _ in 0..n { for j in 0..n { if j == 1 { continue 'o } c += 1 } } c } == int(3);
    (a: i32 = 1) { match a { 1 if a > 5 => 10, 0..=3 => 20, _ => 30 } } == int(20);
    (a: i32 = 5) { let x = a; { let x = x + 1; x } } == int(6);
}
