same_as_rust!(cases: operands, compound, generic_compound, indices, aggregates, swaps, receiver, block_copies,
    struct_update, labels, lazy, scrutinee, temporaries, destructuring, late_initialised);

#[oxcl::device]
mod cases {
    use core::ops::AddAssign;

    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    struct Point {
        x: u32,
        y: u32,
    }

    impl Point {
        fn plus(self, more: u32) -> u32 {
            self.x + more
        }

        fn bump(&mut self, by: u32) -> u32 {
            self.x += by;
            self.x
        }
    }

    fn next(state: &mut u32) -> u32 {
        *state = *state * 3 + 1;
        *state
    }

    pub fn operands(mut a: u32, b: u32) -> u32 {
        a + next(&mut a) * 2
            + a * {
                a = b;
                5
            }
            + a
    }

    pub fn compound(mut a: u32, b: u32) -> u32 {
        let mut v = [1, 2, 3];
        v[next(&mut a) as usize % 3] += next(&mut a) + b;
        v[0] * 100 + v[1] * 10 + v[2]
    }

    fn add_generically<T: AddAssign + From<u32>>(v: &mut [T; 3], state: &mut u32) {
        v[next(state) as usize / 2 % 3] += T::from(next(state));
    }

    pub fn generic_compound(mut a: u32, b: u32) -> u32 {
        let mut v = [1, 2, b];
        add_generically(&mut v, &mut a);
        v[0] * 100 + v[1] * 10 + v[2]
    }

    pub fn indices(a: u32, b: u32) -> u32 {
        let grid = [[a, 1], [b, 2]];
        let mut i = 0;
        grid[i][{
            i = 1;
            0
        }] * 10
            + grid[i][i]
    }

    pub fn aggregates(mut a: u32, b: u32) -> u32 {
        let t = (a, [a, next(&mut a)], Point { y: a, x: next(&mut a) }, a);
        t.0 + t.1[0] * 2 + t.1[1] * 3 + t.2.x * 5 + t.2.y * 7 + t.3 * b
    }

    pub fn swaps(a: u32, b: u32) -> u32 {
        let (mut v, mut p, mut t) = ([a, b], Point { x: a, y: b }, (a, b));
        v = [v[1], v[0]];
        p = Point { x: p.y, y: p.x };
        t = (t.1, t.0 + t.1);
        v[0] + v[1] * 3 + p.x * 5 + p.y * 7 + t.0 * 11 + t.1 * 13
    }

    pub fn receiver(a: u32, b: u32) -> u32 {
        let mut p = Point { x: a, y: b };
        p.plus(p.bump(1)) + p.bump(p.x)
    }

    pub fn block_copies(mut a: u32, b: u32) -> u32 {
        next(&mut { a });
        next(&mut (a as u32));
        let r = &{ a };
        a += b;
        *r * 10 + a
    }

    pub fn struct_update(a: u32, b: u32) -> u32 {
        let mut p = Point { x: a, y: b };
        let q = Point { y: p.bump(4), ..p };
        q.x * 100 + q.y
    }

    pub fn labels(a: u32, b: u32) -> u32 {
        let mut n = 0;
        let found = 'outer: loop {
            for i in 0..=b {
                n += 1;
                match (n + a) % 7 {
                    0 => continue 'outer,
                    1 if n > 9 => break 'outer i + n,
                    2 => break,
                    _ => {}
                }
            }
        };
        found
            + 'block: {
                if a > b {
                    break 'block 1000;
                }
                2000
            }
    }

    pub fn lazy(mut a: u32, b: u32) -> u32 {
        let first = a > 2 && next(&mut a) > 10 || next(&mut a) % 2 == 0;
        let second = b != 0 && a / b > 1;
        a * 4 + u32::from(first) * 2 + second as u32
    }

    pub fn scrutinee(a: u32, b: u32) -> u32 {
        let (v, mut i) = ([(a, 1), (b, 2)], 0);
        match v[i] {
            (x, _)
                if {
                    i = 1;
                    x > 4
                } =>
            {
                x
            }
            (x, y) => x * 10 + y + i as u32,
        }
    }

    fn or_zero(value: Option<&u32>) -> &u32 {
        match value {
            Some(value) => value,
            None => &0,
        }
    }

    fn primes() -> &'static [u32] {
        &[2, 3, 5, 7]
    }

    pub fn temporaries(a: u32, b: u32) -> u32 {
        let r = if a > b { &(a + 1) } else { &(b * 2) };
        let (none, some) = (or_zero(None), or_zero(Some(&b)));
        *r + none + some + primes()[a as usize % 4]
    }

    pub fn destructuring(mut a: u32, mut b: u32) -> u32 {
        (a, b) = (b, a + 1);
        let mut v = [0; 2];
        [v[1], _, v[0]] = [a, 9, b];
        Point { x: a, .. } = Point { x: v[0], y: v[1] };
        a * 10 + v[1]
    }

    pub fn late_initialised(a: u32, b: u32) -> u32 {
        let (x, r);
        let storage;
        if a < b {
            storage = a * 2;
            (x, r) = (1, &storage);
        } else {
            (x, r) = (2, &b);
        }
        x + *r
    }
}
