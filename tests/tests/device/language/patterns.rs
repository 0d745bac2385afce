same_as_rust!(cases: enums, alternatives, guards_retry, ranges, slices, arrays, references, constants, chains, let_else,
    results, discriminants, wide, text, mutation);

#[oxcl::device]
mod cases {
    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    enum Shape {
        Empty,
        Circle(u32),
        Box { width: u32, height: u32 },
    }

    #[derive(Clone, Copy, PartialEq, Eq)]
    #[repr(i8)]
    enum Sign {
        Minus = -1,
        Zero,
        Plus = 2 * 3,
    }

    #[derive(PartialEq, Eq)]
    struct Key(u32, Option<Sign>);

    const LIMIT: u32 = 5;
    const KEY: Key = Key(5, Some(Sign::Zero));
    const PAIR: [u32; 2] = [2, 3];

    fn shape(a: u32, b: u32) -> Shape {
        match a % 3 {
            0 => Shape::Empty,
            1 => Shape::Circle(b),
            _ => Shape::Box { width: a, height: b },
        }
    }

    fn sign(a: u32, b: u32) -> Sign {
        use Sign::*;
        if a < b {
            Minus
        } else if a == b {
            Zero
        } else {
            Plus
        }
    }

    pub fn enums(a: u32, b: u32) -> u32 {
        let area = match shape(a, b) {
            Shape::Empty | Shape::Circle(0) => 1,
            Shape::Circle(r) => 3 * r * r,
            Shape::Box { width: w @ 5.., .. } => w,
            Shape::Box { width, height } => width * height,
        };
        area * 4 + u32::from(shape(a, b) == shape(b, a)) * 2 + u32::from(shape(a, b) < shape(b, a))
    }

    pub fn alternatives(a: u32, b: u32) -> u32 {
        match (shape(a, b), b) {
            (Shape::Circle(x) | Shape::Box { height: x, .. }, 0 | 3 | 9) | (Shape::Empty, x) => x + 1,
            (.., last) => last * 100,
        }
    }

    pub fn guards_retry(a: u32, b: u32) -> u32 {
        let mut tries = 0;
        let found = match (a, b) {
            (x, _) | (_, x)
                if {
                    tries += 1;
                    x % 2 == 1
                } =>
            {
                x
            }
            _ => 0,
        };
        found * 10 + tries
    }

    pub fn ranges(a: u32, b: u32) -> u32 {
        let signed = match a as i32 - b as i32 {
            i32::MIN..-1 => 1,
            -1..=1 => 2,
            2.. => 3,
        };
        let float = match a as f32 / 4.0 {
            0.0 => 1,
            ..1.25 => 2,
            _ => 3,
        };
        let letter = match char::from(b as u8) {
            'A'..='Z' | 'a'..='z' => 1,
            '\t' => 2,
            _ => 3,
        };
        signed * 100 + float * 10 + letter + u32::from(matches!(a, 0..LIMIT | 40)) * 1000
    }

    pub fn slices(a: u32, b: u32) -> u32 {
        let all = [a, b, 3, 4, 5];
        let (mut rest, mut total) = (&all[..a as usize % 6], 0);
        loop {
            rest = match rest {
                [] => break total,
                [only] => break total + only,
                [first, middle @ .., last] => {
                    total = total * 3 + first * last;
                    middle
                }
            };
        }
    }

    pub fn arrays(a: u32, b: u32) -> u32 {
        let mut all = [a, b, 3, 4];
        let [first, tail @ ..] = all;
        let [.., ref mut last] = all;
        *last += first;
        let [_, middle @ .., _] = &mut all;
        middle[1] = 9;
        let [x, y] = all[2..].try_into().unwrap();
        tail[0] + tail[2] * 2 + x * 3 + y * 5
    }

    pub fn references(a: u32, b: u32) -> u32 {
        let pair = (Some(&a), &&b);
        let &(Some(&x), &y) = &pair else { return 0 };
        let (Some(deep), 3..) = &&pair else { return x + y };
        **deep * 100
    }

    pub fn constants(a: u32, b: u32) -> u32 {
        let key = match Key(a, Some(sign(a, b))) {
            KEY => 1,
            Key(LIMIT.., _) => 2,
            _ => 3,
        };
        key * 10 + u32::from(matches!([a, b], PAIR))
    }

    pub fn chains(a: u32, b: u32) -> u32 {
        let mut n = a;
        while let Some(less) = n.checked_sub(b + 1)
            && less > 1
        {
            n = less;
        }
        if let Shape::Box { width, .. } = shape(a, b)
            && width > 2
            && let Some(x) = b.checked_sub(6)
        {
            x + n
        } else {
            n * 7
        }
    }

    pub fn let_else(a: u32, b: u32) -> u32 {
        let mut total = 0;
        for i in 0..a.min(9) {
            let (Shape::Circle(x) | Shape::Box { width: x, .. }) = shape(i, b) else { continue };
            total += x;
        }
        total
    }

    struct Small(u8);
    struct Large(u32);

    impl From<Small> for Large {
        fn from(small: Small) -> Self {
            Large(u32::from(small.0) + 300)
        }
    }

    fn even(x: u32) -> Result<u32, Small> {
        if x % 2 == 0 { Ok(x / 2) } else { Err(Small(x as u8)) }
    }

    fn both(a: u32, b: u32) -> Result<u32, Large> {
        Ok(even(a)? + even(b)?)
    }

    pub fn results(a: u32, b: u32) -> u32 {
        let (Ok(x) | Err(Large(x))) = both(a, b);
        x
    }

    pub fn discriminants(a: u32, b: u32) -> i64 {
        sign(a, b) as i64 * 1000 + sign(b, a) as u8 as i64 + a.cmp(&b) as i64
    }

    pub fn wide(a: u32, b: u32) -> u32 {
        match (i128::from(a) - i128::from(b)) << 70 {
            ..-0x40_0000_0000_0000_0000 => 1,
            -0x40_0000_0000_0000_0000 => 2,
            0 => 3,
            _ => 4,
        }
    }

    pub fn text(a: u32, b: u32) -> u32 {
        match &b"GET PUT /"[a as usize % 5..][..3] {
            b"GET" => 1,
            b"PUT" => 2,
            [b' ', rest @ ..] => u32::from(rest[b as usize % 2]),
            _ => 0,
        }
    }

    pub fn mutation(a: u32, b: u32) -> u32 {
        let mut value = shape(a, b);
        match &mut value {
            Shape::Circle(r) => *r += 1,
            Shape::Box { width, height } => core::mem::swap(width, height),
            empty => *empty = Shape::Circle(77),
        }
        if let Shape::Circle(ref mut r) = value {
            *r *= 2;
        }
        match value {
            Shape::Circle(x) | Shape::Box { width: x, .. } => x,
            Shape::Empty => 0,
        }
    }
}
