//! Building a source. Where NVIDIA's PTX of it has to be edited, it is built again from that.

use oxcl_interface::Switch;

use crate::error::{Error, Result};
use crate::opencl::{Context, Program, ptx};

/// Builds a source. One that uses warpgroups is built without them if the driver refuses that.
pub fn program(context: &Context, name: &str, source: &str, options: &str) -> Result<Program> {
    let option = format!("-D{}", Switch::Warpgroups);
    let others = options.split(' ').filter(|&each| each != option).collect::<Vec<_>>().join(" ");
    if others != options {
        match with_warpgroups(context, name, source, options) {
            Ok(program) => return Ok(program),
            Err(error) => log::warn!("`{name}` will use the matrix units warp by warp: {error}"),
        }
    }
    let program = Program::from_source(context, name, source, &others)?;
    if context.quirks.miscompares_clamps
        && let Some(mended) = str::from_utf8(&program.binary(context)?).ok().and_then(ptx::with_safe_clamps)
    {
        return from_ptx(context, &mended, &others);
    }
    Ok(program)
}

fn with_warpgroups(context: &Context, name: &str, source: &str, options: &str) -> Result<Program> {
    let binary = Program::from_source(context, name, source, options)?.binary(context)?;
    let text = str::from_utf8(&binary).ok().and_then(ptx::with_warpgroups);
    let text = text.ok_or(Error::Interop("the driver's binary is not PTX for `sm_90`"))?;
    from_ptx(context, &ptx::with_safe_clamps(&text).unwrap_or(text), options)
}

#[allow(unsafe_code)]
fn from_ptx(context: &Context, text: &str, options: &str) -> Result<Program> {
    // SAFETY: it is this driver's own PTX, a text that it checks, with the meaning that the source asked for.
    unsafe { Program::from_binary(context, text.as_bytes(), options) }
}
