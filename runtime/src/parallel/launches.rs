//! Launches the kernels of each skeleton, in the shape that suits the device.

use super::code::Kernel;
use super::input::Input;
use super::memory::Handle;
use super::run::{Run, Step};
use crate::description::Description;
use crate::error::Result;
use crate::library::algorithms::__private::{CHUNK, GROUP, LARGE_BYTES, NUMBER, SHARE, Strategy, close_gaps};
use crate::library::algorithms::scan_inclusive;
use crate::work::Work;

/// A row that is no wider is left to one work-item.
const NARROW: usize = 16;
/// A smaller group keeps fewer rows waiting at its barriers.
const ROW_GROUP: usize = GROUP / 2;

/// The kernels for small teams, whole groups, and split rows.
type Teams = [&'static Kernel; 3];

/// A kernel, with the inputs of its chains. The skeleton's own arguments follow them.
#[derive(Clone, Copy)]
pub struct Call<'a>(pub &'static Kernel, pub &'a [&'a Input]);

impl Call<'_> {
    pub(super) fn description(self) -> &'static Description {
        self.0.description.expect("a kernel that may be absent is asked first")
    }

    /// The size of the elements that it gives, which are its last parameter.
    pub(super) fn output_size(self) -> usize {
        self.description().signature.parameters.last().map_or(0, |parameter| parameter.size)
    }
}

/// The most groups of a reduction. With more, joining their items' totals costs too much. With fewer, or with longer chunks before
/// there are this many, the groups that run together read far apart, and share less in the cache.
const MOST_GROUPS: usize = 4096;
/// A total of this size, such as an item with its index, costs so much to join that a quarter of those groups is faster.
const COSTLY_BYTES: usize = 24;

/// The slots that each of at most `most` groups of this size reduces.
fn chunk_for(slots: usize, group: usize, most: usize) -> usize {
    /// Groups get longer chunks only once there are this many.
    const ENOUGH: usize = 1024;
    let busy = (slots / ENOUGH).next_power_of_two().clamp(group.max(NARROW), CHUNK / 2);
    if slots <= most * busy { busy } else { slots.div_ceil(most).next_multiple_of(CHUNK / 4) }
}

/// The totals or elements of this size that one group joins or scans, as the library's `Sizes::CHUNK` has it.
fn chunk_of(bytes: usize) -> usize {
    if bytes > LARGE_BYTES { SHARE } else { CHUNK }
}

/// Who runs each row of a chain whose closures have chains of their own.
enum Rows {
    /// One work-item, in groups of this size if it matters.
    Alone {
        group: Option<usize>,
    },
    /// This many work-items of a group.
    InTeams(usize),
    InGroups,
    /// This many groups, with a launch for each inner chain.
    Split(usize),
}

impl Run {
    pub(super) fn launch(&self, call: Call, work: impl Into<Work>, own: &[&Input]) -> Result<()> {
        let arguments = Vec::from_iter(call.1.iter().chain(own).map(|input| input.argument()));
        self.start(call.description(), work.into(), &arguments)
    }

    /// The size of a group that holds values of this size.
    pub(super) fn group_for(&self, bytes: usize) -> usize {
        if bytes > LARGE_BYTES || Strategy::of(&self.device) == Strategy::Serial { 1 } else { GROUP }
    }

    /// The chunk for a result that may round. It depends on nothing that is fused with it, so floats are always added alike.
    fn fixed_chunk(&self, call: Call, slots: usize) -> usize {
        chunk_for(slots, self.group_for(call.output_size()), MOST_GROUPS)
    }

    /// The chunk for results that are the same however their items are grouped.
    fn fastest_chunk(&self, call: Call, slots: usize) -> usize {
        let is_costly = (COSTLY_BYTES..=LARGE_BYTES).contains(&call.output_size());
        chunk_for(slots, self.group_for(call.output_size()), if is_costly { MOST_GROUPS / 4 } else { MOST_GROUPS })
    }

    pub fn each(&self, call: Call, slots: &Input) -> Step<()> {
        self.step(|| self.launch(call, slots.count(), &[]))
    }

    /// Gives a total for each reduction, whose items are grouped as its own count decides, if it has one.
    pub fn reduce<const N: usize>(
        &self,
        first: Call,
        rest: Call,
        slots: &Input,
        counts: [Option<&Input>; N],
    ) -> Step<[Input; N]> {
        self.step(|| {
            let chunks = counts.map(|count| match count {
                Some(count) => self.fixed_chunk(first, count.count()),
                None => self.fastest_chunk(first, slots.count()),
            });
            let mut totals: [Option<Input>; N] = [const { None }; N];
            for at in 0..N {
                totals[at] = match chunks[..at].iter().position(|&chunk| chunk == chunks[at]) {
                    Some(alike) => totals[alike].clone(),
                    None => Some(self.join(rest, self.totals(first, slots.count(), chunks[at], &[])?)?),
                };
            }
            Ok(totals.map(|total| total.expect("each has been set")))
        })
    }

    /// Reduces ever longer parts of a range, which may have no end in sight, until a total no longer starts with `undecided`.
    pub fn search(&self, first: Call, rest: Call, slots: &Input, undecided: u8) -> Step<Input> {
        self.step(|| {
            let (mut searched, mut part) = (0, 1 << 24);
            loop {
                let len = part.min(slots.count() - searched);
                let chunk = self.fastest_chunk(first, len);
                let total = self.join(rest, self.totals(first, len, chunk, &[&Input::scalar(searched)])?)?;
                (searched, part) = (searched + len, (4 * part).min(1 << 32));
                if searched == slots.count() || self.read_total(&total)?[0] != undecided {
                    return Ok(total);
                }
            }
        })
    }

    /// Launches a kernel that gives a total for each chunk. There is one even for no slots.
    fn totals(&self, call: Call, slots: usize, chunk: usize, before: &[&Input]) -> Result<Input> {
        let (groups, size) = (slots.div_ceil(chunk).max(1), call.output_size());
        let (totals, chunk) = (Input::Slice(self.uninit(groups, size)?), Input::scalar(chunk));
        self.launch(call, Work::groups(groups).local(self.group_for(size)), &[before, &[&chunk, &totals]].concat())?;
        Ok(totals)
    }

    fn join(&self, call: Call, mut totals: Input) -> Result<Input> {
        while totals.count() != 1 {
            totals = self.totals(call, totals.count(), chunk_of(call.output_size()), &[&totals])?;
        }
        Ok(totals)
    }

    /// Gives the items that a filtered chain keeps.
    ///
    /// It is `#[inline]`, so that only a program which calls it compiles the library's kernels that it launches.
    #[inline]
    pub fn select(&self, call: Call, looks_back: &'static Kernel, slots: &Input) -> Step<Input> {
        self.step(|| {
            let (size, chunks) = (call.output_size(), slots.count().div_ceil(CHUNK));
            let group = self.group_for(size);
            if chunks == 0 {
                return Ok(Input::Slice(self.empty(size)));
            }
            let (kept, counts) =
                (Input::Slice(self.uninit(slots.count(), size)?), Input::Slice(self.uninit(chunks, size_of::<u64>())?));
            let work = Work::groups(chunks).local(group);
            let last_of = |counts: &Handle| {
                let bytes = self.read(&Handle { first: chunks - 1, len: 1, ..counts.clone() });
                bytes.map(|bytes| (bytemuck::pod_read_unaligned::<u64>(&bytes) & NUMBER) as usize)
            };
            if group > 1 && looks_back.description.is_some() && Strategy::of(&self.device) == Strategy::LookBack {
                counts.handle().cast::<u64>().fill(0)?;
                self.launch(Call(looks_back, call.1), work, &[&counts, &kept])?;
                let kept = Handle { len: last_of(counts.handle())?, ..kept.handle().clone() };
                // A few items must not hold on to the room for all.
                return Ok(Input::Slice(if kept.len < slots.count() / 4 { self.copy_of(&kept)? } else { kept }));
            }
            self.launch(call, work, &[&counts, &kept])?;
            let ends = self.uninit(chunks, size_of::<u64>())?;
            scan_inclusive(counts.handle().cast::<u64>(), ends.cast())?;
            let all = self.uninit(last_of(&ends)?, size)?;
            close_gaps(kept.handle().cast().slice(..), size, ends.cast().slice(..), all.cast())?;
            Ok(Input::Slice(all))
        })
    }

    /// Runs a chain whose closures have chains of their own.
    pub fn each_row(&self, alone: Call, teams: Teams, rows: &Input, width: &Input) -> Step<()> {
        self.step(|| self.rows(alone, teams, rows, width, None).map(drop))
    }

    /// Runs a chain whose closures have chains of their own, and gives the total of its rows.
    pub fn reduce_rows(&self, alone: Call, teams: Teams, rows: &Input, width: &Input, rest: Call) -> Step<Input> {
        self.step(|| Ok(self.rows(alone, teams, rows, width, Some(rest))?.expect("a reduction has a total")))
    }

    fn choose(&self, teams: Teams, count: usize, width: usize) -> Rows {
        let [small, whole, split] = teams.map(|kernel| kernel.description.is_some() && count > 0);
        // Rows are split if they would leave the device idle.
        let parts = (width / CHUNK).min(16 * self.device.properties().compute_units / count.max(1));
        match () {
            () if split && parts >= 4 => Rows::Split(parts.max((width / (16 * CHUNK)).min(CHUNK))),
            () if self.group_for(0) == 1 => Rows::Alone { group: None },
            () if width <= NARROW => Rows::Alone { group: Some(ROW_GROUP) },
            () if small => Rows::InTeams(width.div_ceil(SHARE).min(GROUP).next_power_of_two()),
            () if whole && width >= GROUP / 4 => Rows::InGroups,
            () => Rows::Alone { group: None },
        }
    }

    /// Launches the rows, and gives their total if `rest` is there to join them.
    fn rows(
        &self,
        alone: Call,
        teams: Teams,
        rows: &Input,
        width: &Input,
        rest: Option<Call>,
    ) -> Result<Option<Input>> {
        let (count, width, group) = (rows.count(), width.count(), self.group_for(0));
        let (choice, [small, whole, split]) = (self.choose(teams, count, width), teams.map(|it| Call(it, alone.1)));
        if let (Rows::Alone { .. }, Some(rest)) = (&choice, rest) {
            let chunk = self.fixed_chunk(alone, count);
            return self.join(rest, self.totals(alone, count, chunk, &[])?).map(Some);
        }
        let totals = rest.map(|rest| self.uninit(count, rest.output_size()).map(Input::Slice)).transpose()?;
        let launch = |call, groups: usize, group: usize, own: &[&Input]| {
            self.launch(call, Work::groups(groups).local(group), &Vec::from_iter(own.iter().copied().chain(&totals)))
        };
        match choice {
            Rows::Alone { group: None } => self.launch(alone, count, &[])?,
            Rows::Alone { group: Some(group) } => self.launch(alone, Work::new(count).local(group), &[])?,
            Rows::InTeams(team) => {
                let group = team.max(ROW_GROUP);
                launch(small, count.div_ceil(group / team), group, &[&Input::scalar(team)])?;
            }
            Rows::InGroups => launch(whole, count, group, &[])?,
            Rows::Split(parts) => {
                // What the phases save is the last parameter before any totals.
                let (phases, parameters) = (split.0.phases, split.description().signature.parameters);
                let saved_bytes = parameters[parameters.len() - 1 - usize::from(totals.is_some())].size;
                let saved = Input::Slice(self.uninit(count * phases * parts, saved_bytes)?);
                for current in 0..=phases {
                    let [phase, all, each] = [current, phases, parts].map(Input::scalar);
                    let groups = if current < phases { count * parts } else { count };
                    launch(split, groups, group, &[&phase, &all, &each, &saved])?;
                }
            }
        }
        rest.zip(totals).map(|(rest, totals)| self.join(rest, totals)).transpose()
    }

    /// Replaces the elements with their inclusive scan.
    pub fn scan(&self, totals: Call, scan: Call, slice: &Input) -> Step<()> {
        self.step(|| self.scan_level(totals, scan, slice, true))
    }

    fn scan_level(&self, totals: Call, scan: Call, values: &Input, is_inclusive: bool) -> Result<()> {
        let size = scan.output_size();
        let chunks = values.count().div_ceil(chunk_of(size));
        let (work, starts) = (Work::groups(chunks).local(self.group_for(size)), if chunks > 1 { chunks } else { 0 });
        let starts = Input::Slice(self.uninit(starts, size)?);
        if chunks > 1 {
            self.launch(totals, work, &[values, &starts])?;
            self.scan_level(totals, scan, &starts, false)?;
        }
        self.launch(scan, work, &[&starts, &Input::scalar(is_inclusive), values])
    }
}
