//! Flow past a plate on a D2Q9 lattice whose edges wrap around.

use oxcl::prelude::*;
use oxcl_tests::device;

#[device]
type Cell = [f32; 9];

#[device]
const VELOCITIES: [(i32, i32); 9] = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

#[device]
static OPPOSITE: [usize; 9] = [0, 3, 4, 1, 2, 7, 8, 5, 6];

#[device]
#[derive(Clone, Copy)]
#[repr(C)]
struct Lattice {
    width: usize,
    height: usize,
    relaxation: f32,
}

#[device]
fn equilibrium(density: f32, (ux, uy): (f32, f32)) -> Cell {
    VELOCITIES.map(|(cx, cy)| {
        let weight = match cx.abs() + cy.abs() {
            0 => 4.0 / 9.0,
            1 => 1.0 / 9.0,
            _ => 1.0 / 36.0,
        };
        let along = cx as f32 * ux + cy as f32 * uy;
        weight * density * (1.0 + 3.0 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy))
    })
}

#[device]
fn stream_and_collide(lattice: Lattice, solid: &[u8], cells: &[Cell], x: usize, y: usize) -> Cell {
    let Lattice { width, height, relaxation } = lattice;
    let behind = |at: usize, step: i32, len: usize| (at as i32 - step).rem_euclid(len as i32);

    let mut cell = Cell::default();
    for (i, (flow, &(cx, cy))) in cell.iter_mut().zip(VELOCITIES.iter()).enumerate() {
        let from = behind(y, cy, height) as usize * width + behind(x, cx, width) as usize;
        *flow = if solid[from] == 0 { cells[from][i] } else { cells[y * width + x][OPPOSITE[i]] };
    }

    let density: f32 = cell.iter().sum();
    let (px, py) = std::iter::zip(cell, VELOCITIES)
        .fold((0.0, 0.0), |(px, py), (flow, c)| (px + flow * c.0 as f32, py + flow * c.1 as f32));
    let target = equilibrium(density, (px / density, py / density));
    cell.iter_mut().zip(target).for_each(|(flow, target)| *flow += relaxation * (target - *flow));
    cell
}

#[kernel]
fn step(lattice: Lattice, solid: &[u8], cells: &[Cell], #[each] next: &mut Cell) {
    *next = stream_and_collide(lattice, solid, cells, global_id(0), global_id(1));
}

#[test]
fn every_bit_matches_the_host() -> oxcl::Result<()> {
    let (width, height) = (13, 7);
    let lattice = Lattice { width, height, relaxation: 1.2 };
    let places = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let solid: Vec<_> = places().map(|(x, y)| u8::from(x == 4 && (2..5).contains(&y))).collect();
    let mut expected = vec![equilibrium(1.0, (0.1, 0.0)); solid.len()];

    let dev = device();
    let plate = dev.upload(&solid)?;
    let (mut cells, mut next) = (dev.upload(&expected)?, dev.zeros(solid.len())?);
    for _ in 0..5 {
        step::launch(dev, (width, height), lattice, &plate, &cells, &mut next)?;
        std::mem::swap(&mut cells, &mut next);
        expected = places().map(|(x, y)| stream_and_collide(lattice, &solid, &expected, x, y)).collect();
    }
    assert_eq!(cells.to_vec()?, expected);
    Ok(())
}
