//! Several work-items on one row, which share the chains inside its closure.
//!
//! Each item of a team runs the code around those chains, and so has its own copy of the variables. The stage `team` leaves the
//! effects of that code to the leader alone.
//!
//! A team that is `SPLIT` spans several groups, which cannot wait for each other. So each inner chain gets a launch of its own, a
//! *phase*. It starts the closure anew, reads what earlier phases saved, and ends at its own chain.

/// The most numbers in a total that a phase can save.
pub const WORDS: usize = 16;
/// The number of neighbouring work-items that take neighbouring slots.
const STRIP: usize = 32;

pub struct Team<const SPLIT: bool> {
    /// The number of the team's work-items in this group, which is a power of two.
    width: usize,
    /// The place of its first item in the group.
    first: usize,
    /// This item's place in the team. An item that is left over in the last group follows the last team, with a lane past its
    /// width.
    lane: usize,
    phases: Phases,
}

pub struct Phases {
    pub current: usize,
    pub count: usize,
    /// How many groups share a row, and which of them this is.
    pub parts: usize,
    pub part: usize,
    /// This row's totals, for each phase and each part.
    pub saved: &mut [[u64; WORDS]],
    /// How many inner chains this item has come to.
    pub reached: usize,
}

pub fn no_phases() -> Phases { intrinsics::undefined() }

/// Tells `bounds` that a number counts items of the group, so that it and all that comes of it fit in 32 bits.
fn in_group_range(place: usize) -> usize { intrinsics::given(place, place < intrinsics::local_size(0)) }

fn place_in_group() -> usize { in_group_range(intrinsics::subgroup_id() * intrinsics::subgroup_size() + intrinsics::subgroup_lane()) }

/// Runs the rows of this group, with `width` items for each.
pub fn in_teams(rows: usize, width: usize, run: impl Fn(usize)) {
    let (width, place) = (width.max(1), place_in_group());
    let row = intrinsics::min((intrinsics::group_id(0) * intrinsics::local_size(0) + place) >> width.trailing_zeros(), rows - 1);
    let first = in_group_range(row * width - intrinsics::group_id(0) * intrinsics::local_size(0));
    let mut team = Team::<false> { width, first, lane: in_group_range(place - first), phases: no_phases() };
    intrinsics::lead(team.lane == 0, true);
    intrinsics::as_team(&mut team, || run(row));
}

/// Runs one row with this whole group, whose items then cannot take different branches.
pub fn in_group<const SPLIT: bool>(row: usize, phases: Phases, run: impl Fn(usize)) {
    let mut team = Team::<SPLIT> { width: intrinsics::local_size(0), first: 0, lane: place_in_group(), phases };
    intrinsics::lead(team.lane == 0, !SPLIT || phases.current == phases.count);
    intrinsics::as_team(&mut team, || run(row));
}

fn call<F: Fn()>(f: F) { f() }
fn share<const SPLIT: bool, W: Work>(team: &mut Team<SPLIT>, work: &W) -> W::Total { team.share(work) }

impl<const SPLIT: bool> Team<SPLIT> {
    fn share<W: Work>(&mut self, work: &W) -> W::Total {
        intrinsics::barrier();
        if !SPLIT { return self.join(work, self.own_total(work, 0, work.slots())) }
        let Phases { current, parts, part, saved, reached, .. } = self.phases;
        let saved = intrinsics::offset(intrinsics::start(saved), reached * parts);
        self.phases.reached += 1;
        let own = if reached < current {
            let each = parts.div_ceil(self.width.max(1));
            __oxcl_restore(work, saved, self.lane * each, intrinsics::min(parts, (self.lane + 1) * each))
        } else {
            let each = work.slots().div_ceil(parts.max(1)).div_ceil(256) * 256;
            self.own_total(work, part * each, intrinsics::min(work.slots(), (part + 1) * each))
        };
        let total = self.join(work, own);
        if reached == current {
            __oxcl_save(intrinsics::offset(saved, part), total, self.lane == 0);
            intrinsics::exit();
        }
        total
    }

    /// The total of this item's share of the slots from `first` to `end`.
    fn own_total<W: Work>(&self, work: &W, first: usize, end: usize) -> W::Total {
        let end = if self.lane < self.width { end } else { 0 };
        // Each strip has its own part of the slots. Sizes are powers of two.
        let strip = if W::IN_ORDER { 1 } else { intrinsics::min(self.width, STRIP) };
        let count = end.saturating_sub(first);
        let each = (count + self.width - 1) >> self.width.trailing_zeros();
        let each = intrinsics::given(each, each <= count / self.width.max(1) + 1);
        let start = first + (self.lane & !(strip - 1)) * each;
        __oxcl_share(work, start + (self.lane & (strip - 1)), intrinsics::min(end, start + strip * each), strip)
    }

    /// Joins the items' totals in order: by shuffles, then as a tree in local memory, and the last few in each item.
    fn join<W: Work>(&self, work: &W, own: W::Total) -> W::Total {
        if intrinsics::size_on_device::<W::Total>() == 0 {
            intrinsics::barrier();
            return own;
        }
        let (place, mut total, mut span) = (place_in_group(), own, 1);
        while span < intrinsics::min(self.width, intrinsics::subgroup_size()) {
            let next = intrinsics::subgroup_shuffle(total, (intrinsics::subgroup_lane() ^ span) as u32);
            if place & (2 * span - 1) == 0 { total = work.join(total, next) }
            span *= 2;
        }
        let totals = intrinsics::per_item_scratch::<W::Total>();
        *intrinsics::offset(totals, place) = total;
        intrinsics::barrier();
        while span * 8 < self.width {
            if place & (2 * span - 1) == 0 {
                *intrinsics::offset(totals, place) = work.join(*intrinsics::offset(totals, place), *intrinsics::offset(totals, place + span));
            }
            intrinsics::barrier();
            span *= 2;
        }
        let (mut total, mut next) = (*intrinsics::offset(totals, self.first), span);
        while next < self.width {
            total = work.join(total, *intrinsics::offset(totals, self.first + next));
            next += span;
        }
        intrinsics::assume_uniform(total, self.first)
    }
}

// The stage `team` knows these by their names. They are no code around a chain, so each item's effects in them are its own.

#[inline(never)]
fn __oxcl_share<W: Work>(work: &W, first: usize, end: usize, stride: usize) -> W::Total { total_of::<W, true>(work, first, end, stride) }

#[inline(never)]
fn __oxcl_restore<W: Work>(work: &W, saved: &[u64; WORDS], first: usize, end: usize) -> W::Total {
    let mut total = work.identity();
    for part in first..end { total = work.join(total, intrinsics::from_words(intrinsics::offset(saved, part))) }
    total
}

#[inline(never)]
fn __oxcl_save<T>(to: &mut [u64; WORDS], total: T, leads: bool) {
    if leads { intrinsics::to_words(total, to) }
}
