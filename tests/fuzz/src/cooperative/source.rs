//! Picks the random cooperative kernels that the compiler accepts.

use std::ops::Range;

use oxcl_compiler::diagnostic::Topic;
use oxcl_compiler::standalone::Standalone;

#[path = "branches.rs"]
pub mod branches;
#[path = "kernel.rs"]
pub mod kernel;

/// Items that define `KERNELS`, with the accepted kernels that a generator makes of these seeds.
///
/// # Panics
/// If the compiler refuses a kernel for anything but a divergence that it may really have.
pub fn source(generate: fn(&str, u64) -> kernel::Kernel, seeds: Range<u64>) -> String {
    let prelude = format!("use oxcl::prelude::*;{}", kernel::HELPERS);
    let (mut text, mut list) = (prelude.clone(), String::new());
    for seed in seeds {
        let kernel = generate(&format!("k{seed}"), seed);
        let compiled = Standalone::of_text(&(prelude.clone() + &kernel.source)).compile();
        match compiled {
            Ok(_) => {
                text += &kernel.source;
                list += &format!(
                    "oxcl_fuzz::cooperative::Kernel {{ seed: {seed}, launch: |dev, work, n, x, out| \
                     k{seed}::launch(dev, work, n, x, Local::per_item(1), out) }},\n"
                );
            }
            Err(errors) => assert!(
                kernel.has_slipped && errors.iter().all(|error| error.topic == Topic::Divergence),
                "seed {seed} is wrongly refused: {errors:?}\n{}",
                kernel.source
            ),
        }
    }
    text + &format!("pub const KERNELS: &[oxcl_fuzz::cooperative::Kernel] = &[\n{list}];\n")
}
