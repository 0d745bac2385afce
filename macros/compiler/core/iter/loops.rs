//! The loops that every consumer comes down to.

fn fold_loop<I: Iterator, B, F: FnMut(B, I::Item) -> B>(mut items: I, init: B, mut f: F) -> B {
    let mut value = init;
    if I::__DENSE {
        for i in 0..items.__slots() { value = f(value, items.__at(i)) }
    } else {
        // A closure that used `value` itself would take a copy of its own.
        let so_far = &mut value;
        I::any(&mut items, |item| { *so_far = f(*so_far, item); false });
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

/// `next`, for a dense iterator.
fn pop_front<I: Iterator>(items: &mut I) -> Option<I::Item> {
    if I::__slots(items) == 0 { return None }
    let item = I::__at(items, 0);
    I::__trim(items, 1, 0);
    Some(item)
}

/// `next_back`, for a dense iterator.
fn pop_back<I: Iterator>(items: &mut I) -> Option<I::Item> {
    if I::__slots(items) == 0 { return None }
    let item = I::__at_back(items, 0);
    I::__trim(items, 0, 1);
    Some(item)
}
