same_as_rust!(cases: late_integer, late_float, defaults, casts, through_closures, through_results, references,
    unsizing, never, shifts, array_lengths, long_chain);

#[oxcl::device]
mod cases {
    pub fn late_integer(a: u32, _: u32) -> u64 {
        let mut total = 1;
        total <<= 40;
        let mut best = None;
        for i in 0..3 {
            best = Some(total + i);
        }
        best.unwrap_or(0) + u64::from(a)
    }

    pub fn late_float(a: u32, _: u32) -> u32 {
        let (tenth, mut sums) = (0.1, [0.0; 2]);
        sums[1] += tenth * 3.0;
        let x: f32 = sums[1] * a as f32;
        x.to_bits()
    }

    pub fn defaults(a: u32, _: u32) -> u64 {
        let (tenth, one) = (0.1, 1);
        ((tenth * 3.0) as f64).to_bits() ^ (one << (a % 2 + 30)) as u64
    }

    pub fn casts(a: u32, _: u32) -> u64 {
        let mask = !0 as u64;
        let (letter, small) = (97 as char, -1 as i8 as u64);
        (mask ^ small) + letter as u64 + { 3_000_000_000 } as u64 + (a > 1) as u64 + 2.9 as u64
    }

    pub fn through_closures(a: u32, b: u32) -> u64 {
        let grow = |x| x * 3 + 1;
        let first = grow(u64::from(a) << 32);
        first + (1..4).map(|i| i << 33).fold(0, |sum: u64, x: u64| sum + x) + (0..b).map(|_| 1).sum::<u64>()
    }

    fn zero<T: Default>() -> T {
        T::default()
    }

    pub fn through_results(a: u32, b: u32) -> u64 {
        let mut total = zero();
        total = a.into();
        let narrow: u8 = b.try_into().unwrap_or(7);
        let (x, y): (u64, u16) = Default::default();
        let sum: u64 = total;
        sum + narrow as u64 + x + y as u64
    }

    pub fn references(a: u32, b: u32) -> u32 {
        let all = [a as f32, b as f32];
        let scaled: f32 = all.iter().map(|x| x * 0.1 + 2.0 * x - -x).sum();
        let mut count = 0;
        for x in &[a, b] {
            count += x;
            count += u32::from(x == &3) + (x >> 1) + !x % 2;
        }
        scaled.to_bits() ^ count
    }

    fn length(part: Option<&[u32]>) -> usize {
        part.map_or(9, <[u32]>::len)
    }

    pub fn unsizing(a: u32, b: u32) -> usize {
        let (mut short, long) = ([a], [a, b, 1]);
        let chosen: &[u32] = if a < b { &short } else { &long };
        let rows: [&[u32]; 2] = [&short, &long];
        let total = length(Some(&long)) + length(None) + chosen.len() + rows[a as usize % 2].len();
        let either = if a == b { &mut short } else { &[5] };
        total + either[0] as usize
    }

    fn give_up() -> ! {
        panic!("not with these inputs")
    }

    pub fn never(a: u32, b: u32) -> u32 {
        let x: u32 = match a {
            9999 => give_up(),
            0 => return 5,
            _ => a,
        };
        let y = if b == 9999 { unreachable!() } else { b };
        let z = loop {
            if x > 100 {
                return y;
            }
            break x + y;
        };
        z + Some(1).unwrap_or_else(|| give_up())
    }

    pub fn shifts(a: u32, b: u32) -> u64 {
        let wide = 1 << (a % 60) as u8;
        let narrow = 200u8 >> (b % 8) as u128;
        let sum: u64 = wide;
        sum + narrow as u64
    }

    pub fn array_lengths(a: u32, b: u32) -> u32 {
        let squares = core::array::from_fn(|i| i as u32 * a);
        let [x, y, z] = squares;
        let filled: [u32; 4] = [b; _];
        x + y + z + filled[3] + u32::from_le_bytes(u64::from(a).to_le_bytes()[..4].try_into().unwrap())
    }

    pub fn long_chain(a: u32, b: u32) -> u32 {
        let numbers = (0..20).map(|x| x + a).filter(|x| x % 3 != 0).enumerate().skip(1).map(|(i, x)| x * i as u32);
        numbers.zip((0..b).rev().chain(0..9)).take(12).map(|(x, y)| x ^ y).step_by(2).max().unwrap_or(0)
    }
}
