//! Errors link to `docs/errors.md`.

use oxcl_compiler::diagnostic::Topic;

#[test]
fn the_sections_are_the_topics() {
    let headings = include_str!("../../../../docs/errors.md").lines().filter_map(|line| line.strip_prefix("## "));
    let anchors: Vec<String> = headings.map(|heading| heading.to_lowercase().replace(' ', "-")).collect();
    assert_eq!(anchors, Topic::ALL.iter().map(|topic| topic.section()).collect::<Vec<_>>());
}
