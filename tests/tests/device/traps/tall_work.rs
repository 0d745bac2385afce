//! Guards against thin work, longer than 65,535 in dimension 1 or 2, being refused, cut short or run twice.

use oxcl::prelude::*;

#[kernel]
fn visit(cells: &mut [u32]) {
    let at = (global_id(2) * work_size(1) + global_id(1)) * work_size(0) + global_id(0);
    cells[at] += at as u32 + 1;
}

fn visits_each_cell_once(dev: &Device, work: Work, count: usize) -> oxcl::Result<bool> {
    let mut cells = dev.zeros::<u32>(count)?;
    visit::launch(dev, work, &mut cells)?;
    Ok(cells.to_vec()?.into_iter().eq(1..=count as u32))
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    const LONG: usize = 70_001;
    let dev = Device::best()?;
    assert!(visits_each_cell_once(&dev, Work::new((1, LONG)), LONG)?);
    assert!(visits_each_cell_once(&dev, Work::new((3, LONG)), 3 * LONG)?);
    assert!(visits_each_cell_once(&dev, Work::new((1, 1, LONG)), LONG)?);
    assert!(visits_each_cell_once(&dev, Work::new((2, 3, LONG)), 6 * LONG)?);
    // With groups one item high, the count of groups passes 65,535 as well.
    assert!(visits_each_cell_once(&dev, Work::new((3, LONG)).local((2, 1)), 3 * LONG)?);
    Ok(())
}
