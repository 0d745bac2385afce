//! A chain with its consumer, and several of them fused.

/// A group could lack the local memory for a larger total from each of its work-items. The library has the same limit.
const LARGE_BYTES: usize = 96;

pub trait Work: Monoid {
    fn slots(&self) -> usize;
    /// Adds a slot's item, if it has one, to the total of earlier slots.
    fn step(&self, total: Self::Total, slot: usize) -> Self::Total;

    /// The slots that all its parts have. A step there needs no test, so the loads of several can be under way at once.
    fn common_slots(&self) -> usize { self.slots() }
    fn common_step(&self, total: Self::Total, slot: usize) -> Self::Total { self.step(total, slot) }
}

pub fn blank<T>() -> T { intrinsics::blank() }

pub struct Job<C, R> { chain: C, slots: usize, reduction: R }

impl<C: ParallelIterator, R> Job<C, R> {
    fn new(chain: C, reduction: R) -> Self { Self { slots: chain.__len(), chain, reduction } }
}

impl<C: ParallelIterator, R: Reduction<C::Item>> Job<C, R> {
    /// Runs the job inside a kernel.
    fn run(&self) -> R::Total {
        if intrinsics::size_on_device::<R::Total>() > LARGE_BYTES { alone(self) } else { intrinsics::share(self) }
    }
}

/// The host has counted the slots already.
fn counted<C, R>(job: Job<C, R>, slots: usize) -> Job<C, R> { Job { slots, ..job } }
fn reduction_of<C, R>(job: Job<C, R>) -> R { job.reduction }

impl<C, R: Monoid> Monoid for Job<C, R> {
    type Total = R::Total;
    const IN_ORDER: bool = R::IN_ORDER;

    fn identity(&self) -> R::Total { self.reduction.identity() }
    fn join(&self, a: R::Total, b: R::Total) -> R::Total { self.reduction.join(a, b) }
}

impl<C: ParallelIterator, R: Reduction<C::Item>> Work for Job<C, R> {
    fn slots(&self) -> usize { self.slots }

    fn step(&self, total: R::Total, slot: usize) -> R::Total {
        if C::__DENSE { return self.reduction.add(total, self.chain.__at(slot), slot) }
        match self.chain.__slot(slot) { Some(item) => self.reduction.add(total, item, slot), None => total }
    }
}

/// Two works in one. At each slot, the first does its part and then the second.
pub struct Fused<A, B>(A, B);

fn fused<A, B>(first: A, second: B) -> Fused<A, B> { Fused(first, second) }

impl<A: Monoid, B: Monoid> Monoid for Fused<A, B> {
    type Total = (A::Total, B::Total);
    const IN_ORDER: bool = A::IN_ORDER || B::IN_ORDER;

    fn identity(&self) -> Self::Total { (self.0.identity(), self.1.identity()) }
    fn join(&self, a: Self::Total, b: Self::Total) -> Self::Total { (self.0.join(a.0, b.0), self.1.join(a.1, b.1)) }
}

impl<A: Work, B: Work> Work for Fused<A, B> {
    fn slots(&self) -> usize { intrinsics::max(self.0.slots(), self.1.slots()) }

    fn step(&self, total: Self::Total, slot: usize) -> Self::Total {
        let first = if slot < self.0.slots() { self.0.step(total.0, slot) } else { total.0 };
        (first, if slot < self.1.slots() { self.1.step(total.1, slot) } else { total.1 })
    }

    fn common_slots(&self) -> usize { intrinsics::min(self.0.common_slots(), self.1.common_slots()) }

    fn common_step(&self, total: Self::Total, slot: usize) -> Self::Total {
        (self.0.common_step(total.0, slot), self.1.common_step(total.1, slot))
    }
}

/// The totals of an earlier launch.
pub struct Joining<M: Monoid>(M, &[M::Total]);

pub fn joining<M: Monoid>(monoid: M, totals: &[M::Total]) -> Joining<M> { Joining(monoid, totals) }

impl<M: Monoid> Monoid for Joining<M> {
    type Total = M::Total;
    const IN_ORDER: bool = M::IN_ORDER;

    fn identity(&self) -> M::Total { self.0.identity() }
    fn join(&self, a: M::Total, b: M::Total) -> M::Total { self.0.join(a, b) }
}

impl<M: Monoid> Work for Joining<M> {
    fn slots(&self) -> usize { self.1.len() }
    fn step(&self, total: M::Total, slot: usize) -> M::Total { self.0.join(total, *intrinsics::offset(intrinsics::start(self.1), slot)) }
}

/// A filtered chain to collect, after the work that was fused into it.
pub struct Selection<W, C> { before: W, chain: C, slots: usize }

fn selection<W, C>(before: W, chain: C, slots: usize) -> Selection<W, C> { Selection { before, chain, slots } }

pub struct NoWork;

fn no_work() -> NoWork { NoWork }

impl Monoid for NoWork {
    type Total = ();

    fn identity(&self) {}
    fn join(&self, _: (), _: ()) {}
}

impl Work for NoWork {
    fn slots(&self) -> usize { 0 }
    fn step(&self, _: (), _: usize) {}
    fn common_slots(&self) -> usize { usize::MAX }
}

impl<W: Work, C: ParallelIterator> Selection<W, C> {
    pub fn slots(&self) -> usize { intrinsics::max(self.before.slots(), self.slots) }
    pub fn common_slots(&self) -> usize { intrinsics::min(self.before.common_slots(), self.slots) }

    pub fn item(&self, slot: usize) -> Option<C::Item> {
        if slot < self.before.slots() { self.before.step(self.before.identity(), slot); }
        if slot < self.slots { self.chain.__slot(slot) } else { None }
    }

    pub fn common_item(&self, slot: usize) -> Option<C::Item> {
        self.before.common_step(self.before.identity(), slot);
        self.chain.__slot(slot)
    }
}

fn alone<W: Work>(work: &W) -> W::Total { total_of::<W, false>(work, 0, work.slots(), 1) }

/// The total of the slots from `first` to `end` that are `stride` apart. Floats stay accurate, since the slots are added up in parts
/// that start from nothing. The parts are the same whatever has been fused with the work.
///
/// A team's item takes several slots at a time, and the most where the stride is `STRIP`, whose addresses cost nothing.
fn total_of<W: Work, const IN_TEAM: bool>(work: &W, first: usize, end: usize, stride: usize) -> W::Total {
    const BLOCK: usize = 16;
    const FEW: usize = 4;
    let (part, mut slot, mut total) = (if IN_TEAM { 32 } else { 256 }, first, work.identity());
    while slot < end {
        let (stop, mut own) = (slot + intrinsics::min(end - slot, part * stride), work.identity());
        let common = intrinsics::min(stop, work.common_slots());
        if IN_TEAM {
            while stride == STRIP && slot < common.saturating_sub((BLOCK - 1) * STRIP) {
                for at in 0..BLOCK { own = work.common_step(own, slot + at * STRIP) }
                slot += BLOCK * STRIP;
            }
            while slot < common.saturating_sub((FEW - 1) * stride) {
                for at in 0..FEW { own = work.common_step(own, slot + at * stride) }
                slot += FEW * stride;
            }
        }
        while slot < stop {
            own = work.step(own, slot);
            slot += stride;
        }
        total = work.join(total, own);
    }
    total
}
