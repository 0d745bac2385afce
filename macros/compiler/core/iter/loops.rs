//! The loops that every consumer comes down to.

fn fold_loop<I: Iterator, B, F: FnMut(B, I::Item) -> B>(mut items: I, init: B, mut f: F) -> B {
    let mut value = init;
    if I::__DENSE {
        for i in 0..items.__slots() { value = f(value, items.__at(i)) }
    } else {
        for item in items { value = f(value, item) }
    }
    value
}

fn any_loop<I: Iterator, F: FnMut(I::Item) -> bool>(items: &mut I, mut f: F) -> bool {
    if I::__COUNTED {
        let slots = I::__slots(items);
        for i in 0..slots {
            if if I::__DENSE { f(I::__at(items, i)) } else { matches!(I::__slot(items, i), Some(item) if f(item)) } {
                I::__trim(items, i + 1, 0);
                return true;
            }
        }
        I::__trim(items, slots, 0);
    } else {
        while let Some(item) = I::next(items) {
            if f(item) { return true }
        }
    }
    false
}

fn any_back<I: DoubleEndedIterator, F: FnMut(I::Item) -> bool>(items: &mut I, f: F) -> bool {
    let mut reversed = Rev { inner: *items };
    let found = any_loop(&mut reversed, f);
    *items = reversed.inner;
    found
}

/// The first order that is not `Equal`, or else the order of the lengths.
fn lexicographic<A: Iterator, B: Iterator, F>(mut a: A, mut b: B, mut compare: F) -> Option<Ordering>
where F: FnMut(A::Item, B::Item) -> Option<Ordering>
{
    let mut order = None;
    let differ = a.any(|x| {
        order = match b.next() { Some(y) => compare(x, y), None => Some(Ordering::Greater) };
        !matches!(order, Some(Ordering::Equal))
    });
    if differ { order } else if b.next().is_some() { Some(Ordering::Less) } else { Some(Ordering::Equal) }
}

fn exactly(len: usize) -> (usize, Option<usize>) { (len, Some(len)) }

pub trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

pub trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

// The sum of no floats is -0.0, the one number that adding changes nothing.
impl<T: Number> Sum<T> for T {
    fn sum<I: Iterator<Item = T>>(items: I) -> T { items.fold(-T::ZERO, |sum, x| sum + x) }
}

impl<T: Number> Sum<&T> for T {
    fn sum<I: Iterator<Item = &T>>(items: I) -> T { items.fold(-T::ZERO, |sum, x| sum + *x) }
}

impl<T: Number> Product<T> for T {
    fn product<I: Iterator<Item = T>>(items: I) -> T { items.fold(T::ONE, |product, x| product * x) }
}

impl<T: Number> Product<&T> for T {
    fn product<I: Iterator<Item = &T>>(items: I) -> T { items.fold(T::ONE, |product, x| product * *x) }
}

impl<T: Sum<U>, U, E> Sum<Result<U, E>> for Result<T, E> {
    fn sum<I: Iterator<Item = Result<U, E>>>(items: I) -> Self {
        let mut error = None;
        let sum: T = items.map_while(|item| item.map_err(|e| error = Some(e)).ok()).fuse().sum();
        match error { Some(e) => Err(e), None => Ok(sum) }
    }
}

impl<T: Product<U>, U, E> Product<Result<U, E>> for Result<T, E> {
    fn product<I: Iterator<Item = Result<U, E>>>(items: I) -> Self {
        let mut error = None;
        let product: T = items.map_while(|item| item.map_err(|e| error = Some(e)).ok()).fuse().product();
        match error { Some(e) => Err(e), None => Ok(product) }
    }
}

impl<T: Sum<U>, U> Sum<Option<U>> for Option<T> {
    fn sum<I: Iterator<Item = Option<U>>>(items: I) -> Self {
        items.map(|item| item.ok_or(())).sum::<Result<T, ()>>().ok()
    }
}

impl<T: Product<U>, U> Product<Option<U>> for Option<T> {
    fn product<I: Iterator<Item = Option<U>>>(items: I) -> Self {
        items.map(|item| item.ok_or(())).product::<Result<T, ()>>().ok()
    }
}
