//! What the compiler says of each program in `refusals/`. `TRYBUILD=overwrite` records new messages, for review.

#[test]
fn messages() {
    trybuild::TestCases::new().compile_fail("refusals/*.rs");
}
