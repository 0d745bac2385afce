//! How a group initialises a `#[local]` variable. The first barrier lets everyone finish with its old contents.

fn fill<T>(cells: &mut [T], value: T) {
    intrinsics::barrier();
    let mut i = group_item();
    while i < intrinsics::len(cells) {
        *intrinsics::offset(intrinsics::start(cells), i) = value;
        i += group_items();
    }
    intrinsics::barrier();
}

fn copy<T>(cells: &mut [T], values: &T) {
    intrinsics::barrier();
    let mut i = group_item();
    while i < intrinsics::len(cells) {
        *intrinsics::offset(intrinsics::start(cells), i) = *intrinsics::offset(values, i);
        i += group_items();
    }
    intrinsics::barrier();
}
