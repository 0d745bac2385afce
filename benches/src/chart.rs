//! Draws what a run has printed: oxcl's time for each job, as a share of its peer's.
//!
//! It reads saved output, of one run or of several in a row, so the chart of a GPU can be drawn on any machine.

use std::fmt::Write;

use crate::harness::Result;

/// A group that is drawn.
struct Panel {
    group: &'static str,
    title: &'static str,
    /// The ratio's position among the decimal numbers of a row.
    column: usize,
    /// What the name of each row that is drawn ends in.
    suffix: &'static str,
}

const PANELS: [Panel; 3] = [
    Panel { group: "everyday", title: "Tuned kernels, against hand-written OpenCL C", column: 4, suffix: "" },
    Panel { group: "library", title: "The library on 2²⁸ elements, against CUB", column: 2, suffix: " 2^28" },
    Panel { group: "parallel", title: "Parallel functions, against the peers of their table", column: 2, suffix: "" },
];

/// In pixels: where the bars start, the length of the peer's time, and the height of a line.
const LEFT: f64 = 150.0;
const UNIT: f64 = 300.0;
const LINE: usize = 20;

impl Panel {
    /// The device that the group ran on, which its run names at the start.
    fn device<'a>(&self, output: &'a str) -> &'a str {
        let before = output.lines().take_while(|line| line.strip_prefix("== ") != Some(self.group));
        let named = before.filter(|line| line.contains("OpenCL ")).filter_map(|line| line.split_once(" (")).last();
        named.map_or("the host", |(name, _)| name)
    }

    /// The name and the ratio of each row that has one.
    fn bars(&self, output: &str) -> Vec<(String, f64)> {
        let lines = output.lines().skip_while(|line| line.strip_prefix("== ") != Some(self.group)).skip(1);
        let bar = |line: &str| {
            let words = Vec::from_iter(line.split_whitespace());
            let (name, numbers) = words.split_at(words.iter().position(|word| word.contains('.'))?);
            Some((name.join(" ").strip_suffix(self.suffix)?.to_owned(), numbers.get(self.column)?.parse().ok()?))
        };
        lines.take_while(|line| !line.starts_with("== ")).filter_map(bar).collect()
    }
}

fn text(x: f64, line: usize, attributes: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x=\"{x:.0}\" y=\"{}\"{attributes}>{words}</text>\n", line * LINE + 14)
}

pub fn draw(output: &str) -> Result<String> {
    let mut body = text(8.0, 0, "", "oxcl's time as a share of its peer's. Shorter is faster.");
    let (mut line, mut longest) = (1, 1.0f64);
    for (panel, bars) in PANELS.iter().map(|panel| (panel, panel.bars(output))).filter(|(_, bars)| !bars.is_empty()) {
        body += &text(8.0, line + 1, " font-weight=\"bold\"", &format!("{}, on {}", panel.title, panel.device(output)));
        line += 2;
        let (top, height) = (line * LINE, bars.len() * LINE);
        for (name, ratio) in bars {
            let (y, length, colour) = (line * LINE + 2, UNIT * ratio, if ratio > 1.0 { "peru" } else { "steelblue" });
            body += &text(LEFT - 8.0, line, " text-anchor=\"end\"", &name);
            writeln!(body, r#"<rect x="{LEFT}" y="{y}" width="{length:.1}" height="15" fill="{colour}"/>"#)?;
            body += &text(LEFT + length.max(UNIT) + 8.0, line, "", &format!("{ratio:.2}"));
            (line, longest) = (line + 1, longest.max(ratio));
        }
        writeln!(body, r#"<path d="M{} {top} v{height}" stroke="black"/>"#, LEFT + UNIT)?;
    }
    if line == 1 {
        return Err("the output has no table of `everyday`, `library` or `parallel`".into());
    }
    let (width, height) = ((LEFT + UNIT * longest + 50.0).max(720.0), line * LINE + 8);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"#
    ))
}
