#[device]
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
struct Point {
    x: f32,
    tags: [u8; 3],
}

#[device]
#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(u8)]
enum Shape {
    Dot = 2,
    Line(u32, i64),
    Box { side: u16 },
}

#[device]
const TABLE: [(u32, Shape); 1 + 1] = [(1, Shape::Dot), (2 << 3, Shape::Box { side: 4 })];

#[kernel]
fn data(origin: Point, #[constant] steps: &[[u32; 2]], #[each] out: &mut Point) {
    let [a, b] = steps[global_id(0)];
    let (key, shape) = TABLE[a as usize];
    let size = match (shape, Shape::Line(b, 5)) {
        (Shape::Box { side }, _) => side as u32,
        (other, line @ Shape::Line(n, ..)) if other < line => n,
        _ => key,
    };
    *out = if *out == origin { Point::default() } else { Point { x: size as f32, ..origin } };
    (out.tags[0], out.tags[2]) = (size_of::<Point>() as u8, b'a');
}
