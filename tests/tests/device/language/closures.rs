same_as_rust!(cases: counts, moved_copy, escapes, reassigned_reference, consumes, disjoint, nested, as_arguments,
    functions_as_values, early_return, through_patterns, composed, cloned);

#[oxcl::device]
mod cases {
    struct Owned(u32);

    struct Pair {
        left: Owned,
        right: u32,
    }

    fn take(owned: Owned) -> u32 {
        owned.0
    }

    fn twice(mut f: impl FnMut() -> u32) -> u32 {
        f() * 100 + f()
    }

    fn once<R>(f: impl FnOnce() -> R) -> R {
        f()
    }

    fn by_reference<F: Fn(u32) -> u32>(f: &F, x: u32) -> u32 {
        f(f(x))
    }

    pub fn counts(a: u32, b: u32) -> u32 {
        let mut n = a;
        let mut next = || {
            n += b;
            n
        };
        next() + twice(&mut next) + twice(next) + n
    }

    pub fn moved_copy(a: u32, b: u32) -> u32 {
        let mut n = a;
        let mut next = move || {
            n += 1;
            n
        };
        n += b;
        next() * 3 + next() + n
    }

    fn reader(values: &[u32]) -> impl Fn(usize) -> u32 {
        |at| values[at]
    }

    fn giver(owned: Owned) -> impl FnOnce() -> u32 {
        || take(owned)
    }

    pub fn escapes(a: u32, b: u32) -> u32 {
        let (first, second) = ([a, 1], [2, b]);
        let (read_first, read_second) = (reader(&first), reader(&second));
        let (give_a, give_b) = (giver(Owned(a)), giver(Owned(b)));
        read_first(0) * 7 + read_second(1) + give_a() * 11 + give_b()
    }

    pub fn reassigned_reference(a: u32, b: u32) -> u32 {
        let mut r = &a;
        let read = || *r;
        r = &b;
        read() * 10 + *r
    }

    pub fn consumes(a: u32, b: u32) -> u32 {
        let mut owned = Owned(a);
        let give = || take(owned);
        owned = Owned(b);
        give() * 10 + owned.0
    }

    pub fn disjoint(a: u32, b: u32) -> u32 {
        let mut pair = Pair { left: Owned(a), right: b };
        let both = || {
            pair.right += 1;
            take(pair.left)
        };
        once(both) * 10 + pair.right
    }

    pub fn nested(a: u32, b: u32) -> u32 {
        let mut total = 0;
        let mut outer = |x: u32| {
            let mut inner = |y| total += x * y + a;
            inner(1);
            inner(b);
            let adder = move |z: u32| z + x + b;
            adder(2)
        };
        outer(2) + outer(3) + total
    }

    pub fn as_arguments(a: u32, b: u32) -> u32 {
        by_reference(&|x| x * 2 + b, a)
    }

    fn double(x: u32) -> u32 {
        x * 2
    }

    pub fn functions_as_values(a: u32, b: u32) -> u64 {
        let f = double;
        let wrapped = [a, b].map(Owned).map(take).map(f).map(u64::from);
        wrapped.into_iter().map(Some).flatten().fold(0, u64::max) + u64::from(by_reference(&double, a))
    }

    pub fn early_return(a: u32, b: u32) -> u32 {
        let halve = |x: u32| -> Option<u32> {
            if x % 2 == 1 {
                return None;
            }
            Some(x.checked_sub(b)? / 2)
        };
        halve(a).unwrap_or(99) + halve(a + 1).unwrap_or(500)
    }

    fn first_of(pair: (&Option<u32>, u32)) -> impl Fn() -> u32 {
        || match pair {
            (Some(x), _) => *x,
            _ => 0,
        }
    }

    pub fn through_patterns(a: u32, b: u32) -> u32 {
        let (some, other) = (Some(a), Some(b));
        let (first, second) = (first_of((&some, 0)), first_of((&other, 1)));
        let sum = |(x, y): (u32, u32), &[z, _]: &[u32; 2]| x + y * z;
        sum((first(), second()), &[3, 4])
    }

    fn compose<A, B, C>(f: impl Fn(A) -> B, g: impl Fn(B) -> C) -> impl Fn(A) -> C {
        move |x| g(f(x))
    }

    pub fn composed(a: u32, b: u32) -> u64 {
        let scale = |by: u64| move |x: u64| x * by;
        compose(compose(|x: u32| x + b, u64::from), scale(5))(a)
    }

    pub fn cloned(a: u32, b: u32) -> u32 {
        let mut n = a;
        let mut first = move || {
            n += b;
            n
        };
        first();
        let mut second = first.clone();
        first() + first() + second()
    }
}
